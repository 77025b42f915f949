// Entities whose name starts like one of these, or has one of its words.
MATCH (entity:Entity)
WHERE entity.space = $space AND entity.merged_into IS NULL AND NOT entity.key IN $keys
  AND any(key IN $keys WHERE left(entity.key, 4) = left(key, 4)
          OR any(word IN split(key, ' ') WHERE size(word) > 2 AND word IN split(entity.key, ' ')))
RETURN entity.name AS name LIMIT 20
