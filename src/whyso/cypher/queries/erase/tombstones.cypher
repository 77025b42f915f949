// Which of these memories were erased, under this id or another. With $lift, they may come back.
UNWIND $memories AS memory
CALL (memory) {
  MATCH (tombstone:Tombstone) WHERE tombstone.id IN memory.ids RETURN tombstone
  UNION
  MATCH (tombstone:Tombstone) WHERE tombstone.content IN memory.contents RETURN tombstone
  UNION
  MATCH (tombstone:Tombstone) WHERE tombstone.wording IN memory.wordings RETURN tombstone
}
FOREACH (_ IN CASE WHEN $lift THEN [1] ELSE [] END | DELETE tombstone)
WITH memory WHERE NOT $lift
RETURN DISTINCT memory.id AS id
