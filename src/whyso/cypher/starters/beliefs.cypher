// The newest beliefs, and whom they are about.
MATCH path = (fact:Fact)-[:ABOUT]->(:Entity)
WHERE fact.status IN ['active', 'contested']
RETURN path ORDER BY fact.recorded_at DESC LIMIT 40
