// Drop a model's uncommitted proposals, which may repeat erased words, the ledger entries of erased items,
// situations if no fact is left, and entities that nothing refers to.
// A name that the owner merged stays, unless it or the whole space is what is being erased.
CALL () {
  MATCH (mark:Pending {space: $space})
  SET mark.proposals = null
}
CALL () {
  MATCH (entry:LedgerEntry {space: $space})
  WHERE entry.state IS NOT NULL AND any(id IN [entry.first, entry.second] WHERE
    NOT EXISTS { (:Memory {id: id}) } AND NOT EXISTS { (:Fact {id: id}) })
  DELETE entry
}
CALL () {
  MATCH (:Space {space: $space, facts: 0})
  MATCH (situation:Situation) WHERE situation.space = $space AND situation.name IS NOT NULL
  DETACH DELETE situation
}
MATCH (entity:Entity {space: $space})
WITH entity, $everything OR coalesce(normalize(entity.name, NFKC) =~ $containing, false) AS is_named
WHERE is_named OR NOT EXISTS {
  MATCH (entity)-[:SAME_AS*0..2]-(:Entity)<-[:MENTIONS|ABOUT]-()
}
WITH entity, [(entity)-[:SAME_AS]-(other) | other.id] AS relatives, entity.id AS id
DETACH DELETE entity
RETURN id, relatives
