// Every relationship within a space, by the node that it leaves.
// include export/linked_nodes
WHERE coalesce(node.arrival, 0) <= $arrivals
RETURN node.id AS source, [
  (node)-[edge]->(target:Session|Memory|Fact|Claim|Entity|Receipt) WHERE target.space = $space
  | [type(edge), target.id, properties(edge)]
] AS edges
