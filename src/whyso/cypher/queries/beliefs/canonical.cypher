// Which of these entities have been merged into another.
MATCH (entity:Entity)-[:SAME_AS]->(canonical)
WHERE entity.id IN $ids
RETURN entity.id AS id, canonical.id AS canonical
