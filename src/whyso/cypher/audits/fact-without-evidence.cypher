// Invariant: Every fact that has not been retracted quotes a memory.
WITH null AS only_space
MATCH (fact:Fact)
WHERE (only_space IS NULL OR fact.space = only_space) AND coalesce(fact.status, '') <> 'retracted'
  AND NOT EXISTS { (fact)-[:EVIDENCED_BY]->(:Memory) }
RETURN fact.space AS space, fact.id AS fact, fact.text AS says
