// Take the heaviest candidates, and all that have waited too long.
// Settling their facts then makes each active, unless a rule resolves it.
MATCH (later)-[conflict:CONTRADICTS {space: $space, state: 'candidate'}]->(earlier)
WITH conflict ORDER BY conflict.weight DESC, later.arrival, earlier.arrival
WITH collect(conflict) AS waiting
UNWIND waiting[..$limit] + [conflict IN waiting[$limit..] WHERE conflict.found_at < datetime($cutoff)] AS conflict
SET conflict.state = 'resolved'
RETURN startNode(conflict).id AS later, endNode(conflict).id AS earlier
