// Invalidate the longest idle edges, the lightest first. They stay in the graph, and new evidence can revive them.
MATCH (space:Space {space: $space})
CALL () {
  MATCH (source)-[edge:RELATED]->(target)
  WHERE edge.space = $space AND edge.idle_since < datetime($cutoff)
  WITH edge ORDER BY date(edge.idle_since), edge.weight, source.id, target.id, edge.tier LIMIT $limit
  SET edge.state = 'invalidated', edge.invalidated_at = datetime($now), edge.idle_since = null
  RETURN count(edge) AS invalidated
}
SET space.invalidated_on = $today, space.invalidated_that_day = $taken_today + invalidated
RETURN invalidated
