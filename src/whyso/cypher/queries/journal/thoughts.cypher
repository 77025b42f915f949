// A space's thoughts of some kinds that have not expired, the latest first.
MATCH (derived:Thought) WHERE derived.space = $space AND derived.kind IN $kinds
  AND coalesce(derived.expires_at > datetime($now), true)
WITH derived ORDER BY derived.at DESC, derived.id
RETURN derived {
  .id, .kind, .text, .is_worth_sharing, .is_answered, .since, .record,
  at: toString(derived.at), expires_at: toString(derived.expires_at),
  shared_at: toString(derived.shared_at),
  sources: COLLECT { MATCH (derived)-[:RESTS_ON {cited: true}]->(source) RETURN source.id ORDER BY source.arrival },
  walk: COLLECT { MATCH (derived)-[:RESTS_ON]->(source:Memory) RETURN source.id ORDER BY source.arrival },
  is_stale:
    // include derived/is_stale
} AS thought
