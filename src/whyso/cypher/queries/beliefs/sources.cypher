// Memories, as the sources of claims.
MATCH (memory:Memory)
WHERE memory.id IN $ids AND memory.space = $space AND memory.status <> 'retracted'
RETURN memory.id AS id, memory.space AS space, memory.text AS text, memory.role AS role, memory.speaker AS speaker,
       memory.source AS source, memory.session_id AS session, memory.position AS position, toString(memory.at) AS at
ORDER BY session, position
