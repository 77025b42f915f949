// The memories and facts that these memories name. A message's own id is looked for in the same session first.
UNWIND $references AS reference
MATCH (memory:Memory {id: reference.memory})
WITH memory, reference, CASE WHEN reference.is_ours THEN COLLECT {
  MATCH (target:Memory|Fact) WHERE target.id STARTS WITH reference.name AND target.space = memory.space
  RETURN target LIMIT 2
} ELSE COLLECT {
  MATCH (target:Memory {space: memory.space, source_id: reference.name}) WHERE target.source = memory.source
  RETURN target ORDER BY target.session_id = memory.session_id DESC LIMIT 2
} END AS targets
WHERE size(targets) = 1 OR (NOT reference.is_ours AND targets[0].session_id = memory.session_id)
RETURN memory.id AS source, targets[0].id AS target, reference.tier AS tier
