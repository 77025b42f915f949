// Candidates expire when they have waited too long, or a side is no longer believed.
MATCH (later)-[conflict:CONTRADICTS {space: $space, state: 'candidate'}]->(earlier)
WHERE conflict.found_at < datetime($cutoff) OR any(side IN [later, earlier] WHERE side.status IN ['superseded', 'retracted'])
SET conflict.state = 'expired'
RETURN count(conflict) AS expired
