// The 20 strongest associations of each space, after decay.
WITH null AS only_space, 90 AS edge_half_life_days
MATCH (space:Space) WHERE only_space IS NULL OR space.space = only_space
CALL (space, edge_half_life_days) {
  MATCH (source:Memory|Fact)-[edge:RELATED {state: 'active'}]->(target)
  WHERE source.space = space.space AND source.arrival > 0
  WITH source, edge, target,
       size([day IN coalesce(space.days_in_use, []) WHERE day > edge.idle_since.epochSeconds / 86400]) AS idle_days
  RETURN source, edge, target, edge.weight * 0.5 ^ (1.0 * idle_days / edge_half_life_days) AS weight
  ORDER BY weight DESC, source.id, target.id LIMIT 20
}
RETURN space.space AS space, round(weight, 3) AS weight, edge.tier AS tier, coalesce(edge.reinforcements, 0) AS reinforced,
       left(source.text, 60) AS source, left(target.text, 60) AS target
