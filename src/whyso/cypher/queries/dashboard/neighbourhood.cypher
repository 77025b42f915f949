// What an item is joined to: first by what happened, then by the situations that need it, then by mere association.
MATCH (centre:Memory|Fact {id: $id}) WHERE centre.space = $space
CALL (centre) {
  MATCH (centre)-[edge:EVIDENCED_BY|ABOUT|SUPERSEDES|CONTRADICTS|MENTIONS|REVIEWS|REVISES|RESOLVES]-(other)
  WHERE NOT coalesce(edge.state, '') IN ['candidate', 'expired']
  RETURN edge, other, 0 AS rank ORDER BY type(edge) = 'EVIDENCED_BY', other.arrival DESC LIMIT $structural
  UNION
  MATCH (centre)-[:EVIDENCED_BY*0..1]->()-[edge:RESTS_ON {cited: true}]->(other)
  RETURN edge, other, 0 AS rank LIMIT $structural
  UNION
  MATCH (centre)-[edge:BEARS_ON]->(other) WHERE edge.weight >= 0.2
  RETURN edge, other, 1 AS rank ORDER BY edge.weight DESC LIMIT 3
  UNION
  MATCH (centre)-[edge:RELATED {state: 'active'}]-(other)
  WHERE other.status <> 'retracted' AND NOT EXISTS { (centre)-[:EVIDENCED_BY|SUPERSEDES|CONTRADICTS]-(other) }
  RETURN edge, other, 2 AS rank ORDER BY edge.weight DESC LIMIT $associative
}
WITH centre, other, rank, edge ORDER BY rank
WITH centre, other, head(collect(edge)) AS edge, min(rank) AS rank
RETURN other.id AS id, labels(other)[0] AS label, left(coalesce(other.text, other.name), 200) AS text, other.status AS status,
  coalesce(edge.tier, type(edge)) AS edge, endNode(edge) = other AS is_outgoing
ORDER BY rank
