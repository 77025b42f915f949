// Beliefs that rest on nothing but the assistant's word.
WITH null AS only_space
MATCH (fact:Fact)
WHERE fact.status IN ['active', 'contested'] AND fact.authority IN ['assistant', 'inferred']
  AND (only_space IS NULL OR fact.space = only_space)
WITH fact ORDER BY fact.space, fact.arrival DESC
RETURN fact.space AS space, left(fact.id, 8) AS fact, fact.text AS says, fact.status AS status, fact.trust AS trust,
       date(fact.recorded_at) AS since
