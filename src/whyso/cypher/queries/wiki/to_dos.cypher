// The latest parts of documents that may hold an open to-do.
MATCH (memory:Memory) WHERE memory.space = $space AND memory.arrival > 0 AND memory.role = 'document'
  AND memory.replaced_at IS NULL AND memory.written_as IS NULL AND (memory.text CONTAINS '[ ]' OR memory.text CONTAINS 'TODO')
RETURN memory.id AS id ORDER BY memory.space DESC, memory.arrival DESC LIMIT $most
