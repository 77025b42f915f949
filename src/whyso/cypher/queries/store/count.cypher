// The size of a space.
OPTIONAL MATCH (space:Space {space: $space})
RETURN coalesce(space.memories, 0) AS memories, coalesce(space.facts, 0) AS facts,
       coalesce(space.arrivals, 0) AS arrivals
