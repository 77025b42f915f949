// Make a name an alias of an entity, with any aliases of its own. Each remembers where it pointed, for a split.
MATCH (target:Entity {id: $into})
MERGE (alias:Entity {id: $id})
ON CREATE SET alias.space = $space, alias.name = $name, alias.key = $key
SET alias.merged_into = $into
