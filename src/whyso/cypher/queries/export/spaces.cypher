// The spaces that hold anything, or that a restore has begun on.
MATCH (space:Space)
WHERE space.arrivals > 0 OR space.restoring
RETURN space.space AS name, space.memories + space.facts AS items, coalesce(space.restoring, false) AS is_restoring
ORDER BY name
