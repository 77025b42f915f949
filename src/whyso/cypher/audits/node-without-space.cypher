// Invariant: Every node belongs to a space. Those that do not are in none, so only_space cannot narrow this.
MATCH (node:Memory|Fact|Entity|Session|Claim|Receipt)
WHERE node.space IS NULL
RETURN labels(node) AS labels, node.id AS id
