// The records that hold one of these texts, or once did, and whether something said later has replaced it.
MATCH (memory:Memory)
WHERE memory.space = $space AND memory.arrival > 0 AND memory.source = $source AND memory.text IN $texts
RETURN split(memory.source_id, '/')[0] AS key, memory.text AS text,
       EXISTS { (memory)<-[:EVIDENCED_BY]-(:Fact {status: 'superseded'}) }
       OR EXISTS { (memory)<-[:RELATED {tier: 'update', state: 'active'}]-() } AS is_outdated
