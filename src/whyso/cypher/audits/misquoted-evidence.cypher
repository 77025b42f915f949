// Invariant: Every quote is in the memory that it cites.
WITH null AS only_space
MATCH (fact:Fact)-[evidence:EVIDENCED_BY]->(memory:Memory)
WHERE (only_space IS NULL OR fact.space = only_space) AND NOT coalesce(memory.text CONTAINS evidence.quote, false)
RETURN fact.space AS space, fact.id AS fact, memory.id AS memory, evidence.quote AS quote
