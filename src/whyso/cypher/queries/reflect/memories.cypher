// A space's memories in order of arrival.
MATCH (memory:Memory)
WHERE memory.space = $space AND memory.arrival > $after
WITH memory ORDER BY memory.space, memory.arrival LIMIT $limit
RETURN memory.id AS id, memory.arrival AS arrival,
       COLLECT { MATCH (mark:Pending) WHERE mark.target = memory.id AND mark.stage IN $stages RETURN mark.stage } AS awaits
