// The spaces that mem0's API has made.
MATCH (space:Space) WHERE space.space STARTS WITH $prefix
RETURN space.space AS space
