// Take the heaviest candidates. Settling their facts then makes each active, unless a rule resolves it.
MATCH (later)-[conflict:CONTRADICTS {space: $space, state: 'candidate'}]->(earlier)
WITH later, conflict, earlier ORDER BY conflict.weight DESC, later.arrival, earlier.arrival LIMIT $limit
SET conflict.state = 'resolved'
RETURN later.id AS later, earlier.id AS earlier
