// The weights of these edges, where they still exist.
UNWIND $edges AS wanted
MATCH (:Memory|Fact {id: wanted.first})-[edge:RELATED {tier: wanted.tier}]-(other)
WHERE other.id = wanted.second
RETURN wanted.first AS first, wanted.second AS second, wanted.tier AS tier, elementId(edge) AS edge,
       edge.weight AS weight, edge.idle_since.epochSeconds AS idle_since
