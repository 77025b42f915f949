// The latest replies that took tool calls, each with its prompt, the user's next turn, and the procedure for its task.
MATCH (reply:Memory {space: $space, has_steps: true}) WHERE reply.status <> 'retracted'
WITH reply ORDER BY reply.arrival DESC LIMIT $limit
WITH reply, head(COLLECT {
  MATCH path = (prompt)-[:NEXT*1..4]->(reply) WHERE prompt.role = 'user' AND NOT prompt.small_talk
  RETURN prompt ORDER BY length(path) LIMIT 1
}) AS prompt
WHERE prompt.status <> 'retracted' OR (prompt IS NULL AND EXISTS { (:Pending {target: reply.id}) })  // not yet linked
RETURN reply.id AS id, reply.session AS session, reply.project AS project, reply.metadata AS metadata,
  toString(reply.at) AS at, prompt.id AS prompt_id, left(prompt.text, $chars) AS prompt,
  head([(reply)-[:NEXT]->(next) WHERE next.role = 'user' | left(next.text, $chars)]) AS follow_up,
  head(COLLECT {
    MATCH (derived:Memory {id: prompt.procedure}) WHERE NOT
    // include derived/is_stale
    RETURN derived.id
  }) AS procedure
ORDER BY reply.arrival
