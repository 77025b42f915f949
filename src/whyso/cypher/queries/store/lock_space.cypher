// Every write to a space starts here. One lock for each space means no lost update and no deadlock.
MERGE (space:Space {space: $space})
ON CREATE SET space.arrivals = 0, space.memories = 0, space.facts = 0, space.terms = 0, space.mended = 2
SET space.written_at = datetime({timezone: 'Z'})
RETURN coalesce(space.restoring, false) AS is_restoring
