// Close these spaces to other writers: all of them if all are empty or to be replaced, else none. Returns what is in the way.
UNWIND $spaces AS name
MERGE (space:Space {space: name})
ON CREATE SET space.arrivals = 0, space.memories = 0, space.facts = 0, space.terms = 0, space.mended = 1
SET space.written_at = datetime({timezone: 'Z'})
WITH collect(space) AS spaces
WITH spaces, [space IN spaces WHERE space.memories + space.facts > 0 AND NOT $replace | space.space] AS occupied
FOREACH (space IN CASE WHEN occupied = [] THEN spaces ELSE [] END |
  SET space.restoring = true, space.memories = 0, space.facts = 0)
RETURN occupied
