// Where each of these entities was merged into, if anywhere.
MATCH (entity:Entity)
WHERE entity.id IN $ids
RETURN entity.id AS id, entity.merged_into AS merged_into
