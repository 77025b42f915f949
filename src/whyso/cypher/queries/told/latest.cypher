// One page of what agents were told, the latest first. An agent that gave no name is known by what it stored.
MATCH (recall:Recall {space: $space}) WHERE recall.state IS NOT NULL AND recall.told_ids IS NOT NULL
WITH recall, coalesce(recall.agent, head(COLLECT {
  MATCH (session:Session {space: $space, name: recall.session}) RETURN session.source LIMIT 1
})) AS agent ORDER BY recall.at DESC
WITH collect(DISTINCT agent) AS agents, collect(CASE
  WHEN ($agent IS NULL OR agent = $agent) AND ($session IS NULL OR recall.session = $session) THEN [recall, agent]
END) AS wanted
RETURN agents, size(wanted) AS total, COLLECT {
  UNWIND wanted[$skip..$skip + $limit] AS each
  WITH each[0] AS recall, each[1] AS agent
  RETURN recall {
    .occasion, .session, .project, .silence, .tokens, .used, .told_ids, .told_texts, .told_reasons,
    agent, prompt: recall.text, at: toString(recall.at),
    texts_now: [ids IN recall.told_ids WHERE recall.told_texts IS NULL | head(COLLECT {
      MATCH (item:Memory|Fact {id: split(ids, ' ')[0]}) RETURN left(item.text, $longest)
    })]
  }
} AS recalls
