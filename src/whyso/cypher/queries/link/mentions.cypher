// Join memories to the entities that they name. Only a certain name makes a new entity.
CALL () {
  UNWIND [mention IN $mentions WHERE mention.certain] AS mention
  MATCH (:Memory {id: mention.memory})
  MERGE (entity:Entity {id: mention.entity})
  ON CREATE SET entity.space = $space, entity.name = mention.name, entity.key = mention.key, entity.aliases = []
}
UNWIND $mentions AS mention
MATCH (memory:Memory {id: mention.memory}), (entity:Entity {id: mention.entity})
MERGE (memory)-[:MENTIONS]->(entity)
