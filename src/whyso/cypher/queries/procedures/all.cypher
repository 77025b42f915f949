// The procedures that were learned in a space, with the conversations that each rests on.
MATCH (procedure:Memory) WHERE procedure.space = $space AND procedure.entry_type = 'procedure'
  AND procedure.successes IS NOT NULL AND procedure.status <> 'retracted'
WITH procedure, procedure AS derived WHERE NOT
// include derived/is_stale
RETURN procedure {
  .id, .short_id, .text, .project, .successes, .failures,
  conversations: COLLECT { MATCH (procedure)-[:RESTS_ON]->(said:Memory) RETURN DISTINCT said.session AS name ORDER BY name }
} AS procedure ORDER BY procedure.successes DESC, procedure.id
