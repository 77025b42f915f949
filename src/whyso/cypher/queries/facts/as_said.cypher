// Part of a statement: the `claim` that `fact` first took its wording from, and its `memory`.
MATCH (wording:Claim {id: fact.claims[0]})
MATCH (claim:Claim {id: fact.claims[CASE WHEN size(wording.rewords) > 0 THEN 1 ELSE 0 END]})-[:QUOTES]->(memory)
