// One page of a space's memories, in order of arrival.
MATCH (memory:Memory)
WHERE memory.space = $space AND memory.arrival > $after
WITH memory ORDER BY memory.space, memory.arrival LIMIT $limit
RETURN memory.arrival AS arrival, memory {
  .id, .source_id, .source, .session, .seq, .text, .role, .speaker, .project, .metadata, at: toString(memory.at),
  valid_to: toString(memory.valid_to), derived: coalesce(memory.derived, false),
  status: CASE WHEN memory.is_unapproved AND memory.status = 'retracted' THEN 'proposed' ELSE memory.status END
} AS record
