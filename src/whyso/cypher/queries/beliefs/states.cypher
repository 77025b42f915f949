// How the facts in these slots stand now.
MATCH (fact:Fact)
WHERE fact.slot IN $slots
RETURN fact.id AS id, fact.state AS state, fact.steps AS steps
