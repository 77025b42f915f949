// Beliefs that are in conflict, with who said each side. `whyso review` settles them.
WITH null AS only_space
MATCH (one:Fact)-[conflict:CONTRADICTS {state: 'active'}]-(other:Fact)
WHERE one.arrival < other.arrival AND (only_space IS NULL OR one.space = only_space)
RETURN one.space AS space, left(one.id, 8) AS fact, one.text AS says, one.authority AS by,
       left(other.id, 8) AS rival, other.text AS rival_says, other.authority AS rival_by
ORDER BY space, other.arrival DESC
