// One hop from each anchor, along the order of its session, its evidence and its heaviest associations.
UNWIND $anchors AS id
MATCH (anchor:Memory|Fact {id: id})
CALL (anchor) {
  MATCH (anchor)-[edge:NEXT|EVIDENCED_BY]-(target)
  RETURN edge, target ORDER BY type(edge) DESC, target.arrival DESC LIMIT $limit
  UNION ALL
  MATCH (anchor)-[edge:RELATED {state: 'active'}]-(target)
  WHERE edge.weight >= $floor
  RETURN edge, target ORDER BY edge.weight DESC, target.id LIMIT $limit
}
RETURN collect({
  anchor: id, target: target.id, type: type(edge), outgoing: startNode(edge) = anchor,
  tier: edge.tier, weight: coalesce(edge.weight, 1.0)
}) AS edges
