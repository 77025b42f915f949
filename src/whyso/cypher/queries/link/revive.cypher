// New evidence revives invalidated edges: those of a fact that was said again, and those between two items
// that a new one is linked to.
MATCH (space:Space {space: $space}) WHERE space.invalidated_on IS NOT NULL
CALL () {
  UNWIND $restated AS id
  MATCH (:Fact {id: id})-[edge:RELATED {state: 'invalidated'}]-()
  RETURN edge
  UNION
  UNWIND $linked AS ids
  UNWIND ids AS id
  MATCH (:Memory|Fact {id: id})-[edge:RELATED {state: 'invalidated'}]->(other)
  WHERE other.id IN ids
  RETURN edge
}
CALL (edge) {
  WITH edge WHERE edge.tier <> 'update' AND all(item IN [startNode(edge), endNode(edge)] WHERE
    COUNT { (item)-[:RELATED {tier: edge.tier, state: 'active'}]-() } < $most)
  SET edge.state = 'active', edge.weight = edge.birth_weight, edge.idle_since = datetime($now),
      edge.revived_at = datetime($now), edge.invalidated_at = null
}
