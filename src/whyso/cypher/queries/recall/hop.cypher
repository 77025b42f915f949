// One hop from each anchor, along the order of its session, its evidence and its heaviest associations.
// It never passes through an entity, so one that everything mentions neither floods it nor slows it.
MATCH (space:Space {space: $space})
RETURN coalesce(space.days_in_use, []) AS days_in_use, COLLECT {
  UNWIND $anchors AS id
  MATCH (anchor:Memory|Fact {id: id})
  CALL (anchor) {
    MATCH (anchor)-[edge:NEXT|EVIDENCED_BY]-(target)
    RETURN edge, target ORDER BY type(edge) DESC, target.arrival DESC LIMIT $most_structural
    UNION ALL
    MATCH (anchor)-[edge:RELATED {state: 'active'}]-(target)
    WHERE $known_at IS NULL OR edge.tier <> 'update' OR edge.created_at.epochMillis <= 1000 * $known_at
    RETURN edge, target ORDER BY edge.tier = 'update' DESC, edge.weight DESC, target.id LIMIT $most_associative
  }
  RETURN [id, target.id, type(edge), startNode(edge) = anchor, edge.tier, coalesce(edge.weight, 1.0),
          edge.idle_since.epochSeconds]
} AS edges
