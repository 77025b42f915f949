// A space's facts in order of arrival.
MATCH (fact:Fact)
WHERE fact.space = $space AND fact.arrival > $after
WITH fact ORDER BY fact.space, fact.arrival LIMIT $limit
RETURN fact.id AS id, fact.arrival AS arrival,
       COLLECT { MATCH (mark:Pending) WHERE mark.target = fact.id AND mark.stage IN $stages RETURN mark.stage } AS awaits
