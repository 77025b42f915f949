// The claims in these slots, with the entities that their subjects and speakers now count as.
MATCH (claim:Claim)
WHERE claim.slot IN $slots
RETURN collect([
  properties(claim),
  head(COLLECT { MATCH (:Entity {id: claim.subject})-[:SAME_AS]->(canonical) RETURN canonical.id }),
  head(COLLECT { MATCH (:Entity {id: claim.speaker})-[:SAME_AS]->(canonical) RETURN canonical.id })
]) AS claims
