// The memories that an erasure names, directly or through a fact drawn from them.
MATCH (memory:Memory)
WHERE memory.space = $space AND memory.arrival > 0 AND (
  $everything OR memory.id IN $ids OR $session IN [memory.session, memory.conversation]
  OR any(text IN [memory.text, memory.metadata, memory.speaker, memory.session, memory.source, memory.source_id,
                  memory.project, memory.conversation, memory.written_in] + [(memory)-[:IN_SESSION]->(session) | session.origin]
         WHERE normalize(text, NFKC) =~ $containing)
  OR (($containing IS NOT NULL OR $ids <> []) AND EXISTS {
    MATCH (memory)<-[:QUOTES]-(claim)
    WHERE claim.fact IN $ids OR any(text IN [claim.text, claim.subject_name, claim.predicate, claim.value, claim.topic, claim.value_key]
                                    WHERE normalize(text, NFKC) =~ $containing)
  }))
RETURN memory.id AS id, left(memory.text, 100) AS opening, [(memory)<-[:EVIDENCED_BY]-(fact) | fact.id] AS facts
ORDER BY memory.arrival
