// Multiply the weight of an edge, which is given as its two ends and its tier.
MATCH (:Memory|Fact {id: $edge[0]})-[edge:RELATED {tier: $edge[2]}]-(other)
WHERE other.id = $edge[1]
SET edge.weight = CASE WHEN edge.weight * $factor > 1 THEN 1.0 ELSE edge.weight * $factor END
