// The quotes behind a fact, and behind the facts that it replaced. Give only_id a fact's id, or the start of it.
// With none, it takes the ten newest facts.
WITH null AS only_space, null AS only_id
MATCH (fact:Fact)
WHERE (only_space IS NULL OR fact.space = only_space)
  AND CASE WHEN only_id IS NULL THEN fact.status IN ['active', 'contested'] ELSE fact.id STARTS WITH only_id END
WITH fact ORDER BY fact.recorded_at DESC LIMIT 10
MATCH (fact)-[:SUPERSEDES*0..]->(link:Fact)
WITH DISTINCT fact, link
MATCH (link)-[evidence:EVIDENCED_BY]->(memory:Memory)
WITH fact, link, evidence, memory ORDER BY fact.recorded_at DESC, fact.id, memory.at DESC
RETURN fact.space AS space, left(fact.id, 8) AS fact, link.text AS says, link.status AS status,
       evidence.quote AS quote, coalesce(memory.speaker, memory.role) AS speaker, date(memory.at) AS said,
       left(memory.id, 8) AS memory
