// Make an alias an entity of its own again.
MATCH (alias:Entity {id: $id})
SET alias.merged_into = null
