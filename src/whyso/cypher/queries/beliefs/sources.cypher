// Memories, as the sources of claims.
MATCH (memory:Memory)
WHERE memory.id IN $ids AND memory.space = $space AND memory.status <> 'retracted' AND memory.replaced_at IS NULL
RETURN memory.id AS id, memory.space AS space, memory.text AS text, memory.role AS role, memory.speaker AS speaker,
       memory.source AS source, memory.session_id AS session, memory.position AS position, toString(memory.at) AS at,
       toString(memory.valid_to) AS valid_to, toString(memory.recorded_at) AS recorded_at,
       coalesce(memory.derived, false) AS is_derived, memory.stated_by AS stated_by, memory.trust AS trust,
       memory.misdated_as IS NOT NULL AS is_misdated, memory.project AS project, coalesce(memory.is_live, false) AS is_live
ORDER BY session, position
