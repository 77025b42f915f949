// Where a record is, and the key that all its versions start with.
MATCH (memory:Memory {id: $id, source: $source})
RETURN memory.space AS space, memory.source_id AS key
