// What each fact might be associated with: the turns without which it could not be read, and facts of the same source.
UNWIND $ids AS id
MATCH (fact:Fact {id: id})
// include facts/as_said
RETURN id, claim.context + COLLECT {
    MATCH (other:Memory)
    WHERE other.session_id = memory.session_id AND other.position < memory.position
    WITH other ORDER BY other.session_id DESC, other.position DESC LIMIT 1
    WHERE other.text =~ '(?s).*[?？]\\s*' AND other.role <> 'document'
      AND (other.role <> memory.role OR other.speaker <> memory.speaker)
    RETURN other.id
  } AS derived_from,
  COLLECT {
    MATCH (other:Memory)
    WHERE other.session_id = memory.session_id AND other.position <= memory.position
    WITH other ORDER BY other.session_id DESC, other.position DESC LIMIT 12
    MATCH (other)<-[:EVIDENCED_BY]-(sibling:Fact)
    WHERE sibling.slot <> fact.slot AND (other <> memory OR sibling.arrival < fact.arrival)
    RETURN sibling.id ORDER BY other.position DESC, sibling.arrival DESC LIMIT 4
  } AS same_source
