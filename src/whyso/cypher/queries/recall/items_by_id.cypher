// Part of a statement: `memory_ids` and `fact_ids`, with what recall would ask for next, unless it is `$known`: the message that
// each fact was last said in, the facts drawn from the memories, and what replaces, was replaced by or contests any of those.
// All in one row of lists: the driver spends more on rows and keys than on values.
WITH fact_ids, memory_ids + COLLECT {
  MATCH (fact:Fact) WHERE fact.id IN fact_ids
  WITH head(COLLECT { MATCH (fact)-[:EVIDENCED_BY]->(said) RETURN said.id ORDER BY said.arrival DESC LIMIT 1 }) AS id
  WHERE NOT id IN $known
  RETURN id
} AS ids
WITH fact_ids, COLLECT {
  MATCH (memory:Memory) USING INDEX memory:Memory(id) WHERE memory.id IN ids
  // Read at once, since Neo4j seeks each single property along the node's whole chain of them.
  WITH memory, properties(memory) AS its WHERE its.space = $space
  RETURN [
    its.id, its.short_id, its.text, its.terms, its.status, toString(its.at), its.recorded_at.epochMillis,
    its.rests_until, its.retired_at.epochMillis, its.valid_to.epochMillis, its.replaced_at.epochMillis,
    its.derived, its.role, its.speaker, its.session, its.session_id, its.source_id, its.project, its.procedure,
    coalesce(its.entry_type, its.written_as) IS NOT NULL, its.small_talk, its.seq, NOT EXISTS { (memory)<-[:NEXT]-() },
    CASE WHEN its.has_updates THEN [
      (memory)<-[edge:RELATED {tier: 'update', state: 'active'}]-(later)
      | [later.id, edge.weight, edge.created_at.epochMillis]
    ] ELSE [] END,
    [(memory)<-[:QUOTES]-(claim) WHERE claim.fact IS NOT NULL | [claim.fact, claim.start, claim.end]]
  ]
} AS memories
WITH memories, fact_ids + COLLECT { UNWIND memories AS memory UNWIND memory[-1] AS claim RETURN claim[0] } AS ids
WITH memories, COLLECT {
  MATCH (asked:Fact) WHERE asked.id IN ids AND asked.space = $space AND NOT asked.id IN $known
  MATCH (asked)<-[:SUPERSEDES*0..3]-()-[:SUPERSEDES|CONTRADICTS*0..1]-(fact)
  WHERE NOT fact.id IN $known
  RETURN DISTINCT fact
} AS facts
CALL (facts) {
  UNWIND facts AS fact
  // include facts/view_of_fact
}
RETURN {
  memories: memories, views: views,
  facts: [fact IN facts | [fact.id, fact.short_id, fact.text, fact.terms, fact.status, toString(fact.at), fact.recorded_at.epochMillis, fact.rests_until]]
} AS items
