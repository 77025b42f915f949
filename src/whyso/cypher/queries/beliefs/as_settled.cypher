// Part of a statement: each `claim`, with the entities that its subject and its speaker now count as.
RETURN collect([
  properties(claim),
  head(COLLECT { MATCH (:Entity {id: claim.subject})-[:SAME_AS]->(canonical) RETURN canonical.id }),
  head(COLLECT { MATCH (:Entity {id: claim.speaker})-[:SAME_AS]->(canonical) RETURN canonical.id })
]) AS claims
