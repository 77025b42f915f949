// Invariant: Every fact stands as its latest receipt says.
WITH null AS only_space
MATCH (fact:Fact)
WHERE (only_space IS NULL OR fact.space = only_space) AND NOT EXISTS {
  MATCH (fact)-[:HAS_STEP]->(step:Receipt {number: fact.steps})
  WHERE step.status = fact.status AND step.standing = fact.standing AND step.trust = fact.trust
}
RETURN fact.space AS space, fact.id AS fact, fact.text AS says, fact.status AS status, fact.standing AS standing
