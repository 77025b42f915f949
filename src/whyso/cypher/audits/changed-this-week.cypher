// Every change of a belief in the last seven days, newest first.
WITH null AS only_space
MATCH (fact:Fact)-[:HAS_STEP]->(step:Receipt)
WHERE step.at > datetime() - duration('P7D') AND (only_space IS NULL OR fact.space = only_space)
RETURN fact.space AS space, datetime.truncate('second', step.at) AS at, left(fact.id, 8) AS fact, fact.text AS says,
       step.reason AS change, step.by AS by
ORDER BY step.at DESC, step.number DESC
