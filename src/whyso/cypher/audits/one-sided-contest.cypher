// Invariant: Every contested fact has another side to show.
WITH null AS only_space
MATCH (fact:Fact {status: 'contested'})
WHERE (only_space IS NULL OR fact.space = only_space)
  AND NOT EXISTS { (fact)-[:CONTRADICTS {state: 'active'}]-(:Fact {status: 'contested'}) }
RETURN fact.space AS space, fact.id AS fact, fact.text AS says
