// Keep only the latest recalls and needs. A need that nothing has served goes once its lines have rested.
CALL () {
  MATCH (recall:Recall {space: $space}) WHERE recall.state IS NOT NULL
  WITH recall ORDER BY recall.at DESC
  WITH recall.state = 'given' AS is_unjudged, collect(recall) AS all
  UNWIND all[$most..] + [each IN all[..$most] WHERE each.at < datetime($cutoff)] AS recall
  DELETE recall
  RETURN count(*) AS recalls
}
CALL () {
  MATCH (need:Need {space: $space})
  WITH need, EXISTS { (need)-[edge:SERVED_BY]->() WHERE edge.weight > 0 } AS is_served ORDER BY is_served DESC, need.day DESC, need.id
  WITH collect([need, is_served]) AS all
  UNWIND all[$most..] + [each IN all[..$most] WHERE NOT each[1] AND each[0].day < $rested] AS each
  WITH each[0] AS need
  DETACH DELETE need
  RETURN count(*) AS needs
}
RETURN recalls, needs
