// The ids and slots that a space still has, if anything was ever erased from it.
MATCH (space:Space {space: $space})
WHERE EXISTS { (:Tombstone {space: $space}) }
CALL (space) {
  RETURN [space.space] AS names
  UNION ALL
  MATCH (item:Memory) WHERE item.space = $space AND item.arrival > 0 RETURN [item.id] AS names
  UNION ALL
  MATCH (item:Fact) WHERE item.space = $space AND item.arrival > 0 RETURN [item.id] AS names
  UNION ALL
  MATCH (claim:Claim {space: $space}) RETURN [claim.id, claim.slot] AS names
}
RETURN names
