// Every space that holds anything.
MATCH (space:Space) WHERE space.memories + space.facts > 0
RETURN space.space AS name, space.memories AS memories, space.facts AS facts ORDER BY name
