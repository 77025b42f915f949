// Part of a statement: each `fact` with its evidence, as it stands now or as it stood at $known_at.
WITH fact, CASE WHEN $known_at IS NULL THEN fact ELSE head(COLLECT {
  MATCH (fact)-[:HAS_STEP]->(step)
  WHERE step.at <= datetime($known_at)
  RETURN step ORDER BY step.number DESC LIMIT 1
}) END AS version
WHERE version IS NOT NULL
RETURN collect({
  id: fact.id, short_id: coalesce(fact.short_id, left(fact.id, 8)),
  state: version.state, recorded_at: toString(fact.recorded_at), retired_at: toString(version.retired_at),
  evidence: COLLECT {
    UNWIND version.claims AS claim_id
    MATCH (claim:Claim {id: claim_id})-[:QUOTES]->(memory)
    RETURN claim {
      .id, .text, .subject_name, .predicate, .value, .negated, .quote, .authority, .method, .overrides, .rewords,
      memory: memory.id, short_id: memory.short_id, source_id: memory.source_id, session: memory.session, role: memory.role,
      speaker: memory.speaker, said_in: memory.project, at: toString(memory.at), is_unapproved: memory.is_unapproved,
      inferred_from: CASE WHEN memory.written_as IS NOT NULL THEN [(memory)-[:RESTS_ON {cited: true}]->(m) | m.source_id] END
    }
  }
}) AS views
