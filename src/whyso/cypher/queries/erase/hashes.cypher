// What the tombstones of these memories are made from.
MATCH (memory:Memory) WHERE memory.id IN $ids
RETURN memory {.id, .space, .content, .wording, .session_id} AS hashes, [memory.source, memory.session, memory.source_id] AS key
