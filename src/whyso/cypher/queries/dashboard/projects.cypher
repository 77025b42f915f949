// The projects that have facts of their own.
MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0 AND fact.project IS NOT NULL
RETURN DISTINCT fact.project AS name ORDER BY name LIMIT $most
