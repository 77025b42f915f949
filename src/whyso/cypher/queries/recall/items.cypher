// Memories and facts by id, as one row: the driver spends more on a row than on its size.
UNWIND $ids AS id
MATCH (item:Memory|Fact {id: id})
WHERE item.space = $space
RETURN collect(item {
  .id, .text, .terms, .role, .speaker, .session, .session_id, .small_talk, .source_id, .status,
  at: toString(item.at), recorded_at: toString(item.recorded_at),
  forgotten_at: CASE WHEN item:Memory THEN toString(item.retired_at) END,
  updates: CASE WHEN item.has_updates THEN [
    (item)<-[edge:RELATED {tier: 'update', state: 'active'}]-(later) | [later.id, edge.weight, toString(edge.created_at)]
  ] END,
  claims: [(item)<-[:QUOTES]-(claim) WHERE claim.fact IS NOT NULL | [claim.fact, claim.start, claim.end]]
}) AS items
