// A candidate expires once a side is no longer believed.
MATCH (later)-[conflict:CONTRADICTS {space: $space, state: 'candidate'}]->(earlier)
WHERE any(side IN [later, earlier] WHERE side.status IN ['superseded', 'retracted'])
SET conflict.state = 'expired'
RETURN count(conflict) AS expired
