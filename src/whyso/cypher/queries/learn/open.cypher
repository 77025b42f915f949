// Recalls that await a reply or the user's next turn, each with what has been said in its conversation since.
MATCH (recall:Recall {space: $space}) WHERE recall.state IN ['asked', 'answered']
WITH recall, recall.at < datetime($cutoff) AS is_old, COLLECT {
  MATCH (:Session {space: $space, name: recall.session})<-[:IN_SESSION]-(said)
  WHERE said.recorded_at >= recall.at AND said.import_id IS NULL AND said.role <> 'document'
  WITH said ORDER BY said.arrival LIMIT $turns
  RETURN said {
    .id, .role, .status, text: left(said.text, $chars), facts: [(said)<-[:EVIDENCED_BY]-(fact) | fact.id],
    is_pending: EXISTS { MATCH (mark:Pending {target: said.id}) WHERE mark.stage IN ['extract', 'notice', 'embed'] }
  }
} AS since
WHERE is_old OR any(place IN range(0, size(since) - 1) WHERE since[place].role = 'assistant'
  AND (recall.state = 'asked' OR any(next IN since[place..] WHERE next.role = 'user')))
RETURN recall {.*, at: toString(recall.at)} AS recall, since, is_old ORDER BY recall.at, recall.id LIMIT $limit
