// The nodes of a space that can have relationships, in an order that is the same in every copy of it.
CALL () {
  MATCH (node:Session) WHERE node.space = $space RETURN node, 'Session' AS label
  UNION ALL
  MATCH (node:Memory) WHERE node.space = $space AND node.arrival > 0 RETURN node, 'Memory' AS label
  UNION ALL
  MATCH (node:Fact) WHERE node.space = $space AND node.arrival > 0 RETURN node, 'Fact' AS label
  UNION ALL
  MATCH (node:Claim) WHERE node.space = $space RETURN node, 'Claim' AS label
  UNION ALL
  MATCH (node:Entity) WHERE node.space = $space RETURN node, 'Entity' AS label
  UNION ALL
  MATCH (node:Receipt) WHERE node.space = $space RETURN node, 'Receipt' AS label
  UNION ALL
  MATCH (node:Thought) WHERE node.space = $space RETURN node, 'Thought' AS label
  UNION ALL
  MATCH (node:Need) WHERE node.space = $space RETURN node, 'Need' AS label
}
WITH node, label ORDER BY node.arrival, node.id
