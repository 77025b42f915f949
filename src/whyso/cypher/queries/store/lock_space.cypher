// Every write to a space starts here. One lock for each space means no lost update and no deadlock.
MERGE (space:Space {space: $space})
ON CREATE SET space.arrivals = 0, space.memories = 0, space.facts = 0, space.terms = 0, space.mended = 2
SET space.written_at = datetime({timezone: 'Z'})
// A hold that has lapsed, or that a wrong clock has dated, is dropped, so that its holder learns of this write.
WITH space, coalesce(0 < space.held_until - timestamp() <= 60000, false) AS is_held
FOREACH (_ IN CASE WHEN space.hold IS NULL OR is_held THEN [] ELSE [1] END | REMOVE space.hold, space.held_until)
RETURN coalesce(space.restoring, false) AS is_restoring, is_held
