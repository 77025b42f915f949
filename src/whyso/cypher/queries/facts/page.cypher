// The ids of a space's facts, in order of arrival.
MATCH (fact:Fact)
WHERE fact.space = $space AND fact.arrival > $after
RETURN fact.id AS id, fact.arrival AS arrival ORDER BY fact.space, fact.arrival LIMIT $limit
