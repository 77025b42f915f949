// The 20 associations of each space that are nearest to being invalidated, if within 14 days in use.
WITH null AS only_space, 60 AS edge_idle_days
MATCH (space:Space) WHERE only_space IS NULL OR space.space = only_space
CALL (space) {
  MATCH (source)-[edge:RELATED]->(target)
  WHERE edge.space = space.space AND edge.idle_since IS NOT NULL
  RETURN source, edge, target ORDER BY edge.idle_since, edge.weight, source.id, target.id LIMIT 20
}
WITH space, source, edge, target,
     edge_idle_days - size([day IN coalesce(space.days_in_use, []) WHERE day > edge.idle_since.epochSeconds / 86400]) AS days_left
WHERE days_left <= 14
RETURN space.space AS space, days_left, edge.tier AS tier, date(edge.last_shown_at) AS last_shown,
       left(source.text, 60) AS source, left(target.text, 60) AS target
