// Add associative edges, unless either end already has its fill of that tier.
UNWIND $edges AS edge
CALL (edge) {
  MATCH (source:Memory|Fact {id: edge.source})
  MATCH (target:Memory|Fact {id: edge.target})
  WHERE source.space = $space AND target.space = $space
    AND NOT coalesce(target.small_talk, false)
    AND NOT EXISTS { (source)-[:EVIDENCED_BY]-(target) }
    AND COUNT { (source)-[:RELATED {tier: edge.tier, state: 'active'}]-() } < $most
    AND COUNT { (target)-[:RELATED {tier: edge.tier, state: 'active'}]-() } < $most
  MERGE (source)-[related:RELATED {tier: edge.tier}]-(target)
  ON CREATE SET related.weight = edge.weight, related.state = 'active', related.created_at = datetime($now)
}
