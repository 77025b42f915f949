// The keys of a space's records, oldest first.
MATCH (memory:Memory)
WHERE memory.space = $space AND memory.arrival > $after AND memory.source = $source AND NOT memory.source_id CONTAINS '/'
RETURN memory.source_id AS key, memory.arrival AS arrival ORDER BY memory.space, memory.arrival LIMIT $limit
