// Memories and facts by id, as one row: the driver spends more on a row than on its size.
UNWIND $ids AS id
MATCH (item:Memory|Fact {id: id})
WHERE item.space = $space
RETURN collect(item {
  .id, .text, .terms, .status, .role, .speaker, .session, .session_id, .small_talk, .source_id,
  at: toString(item.at), recorded_at: toString(item.recorded_at),
  evidence: [(item)-[:EVIDENCED_BY]->(memory) | [memory.id, memory.source_id]]
}) AS items
