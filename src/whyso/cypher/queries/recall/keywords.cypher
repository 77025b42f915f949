// The best keyword matches, and this space's own term statistics to score them by. Also the needs that are like it.
// The space is inside each Lucene query, because the procedure's limit applies before any Cypher filter.
OPTIONAL MATCH (space:Space {space: $space})
RETURN coalesce(space.memories + space.facts, 0) AS size,
       coalesce(space.memories, 0) AS memories, coalesce(space.terms, 0) AS terms,
  COLLECT {
    CALL db.index.fulltext.queryNodes('whyso_terms', $search, {limit: $scan}) YIELD node, score
    WHERE ($as_of IS NULL OR node.at IS NULL OR node.at.epochSeconds <= $as_of)
      AND ($known_at IS NULL OR node.recorded_at.epochSeconds <= $known_at)
      AND ($among IS NULL OR node.id IN $among)
    WITH node, score LIMIT $proposed
    // Lucene breaks ties by the order of its files, which a restore changes.
    WITH node, score ORDER BY score DESC, node.id LIMIT $limit
    RETURN [node.id, CASE WHEN node.role = 'user' THEN node.speaker END]
  } AS matches,
  // Each term is its search, an earlier count, and the sizes of the space between which that count holds.
  [term IN $terms | CASE WHEN term[2] <= space.memories + space.facts <= term[3] THEN term[1] ELSE COUNT {
    CALL db.index.fulltext.queryNodes('whyso_terms', term[0], {limit: $most_counted}) YIELD node
    RETURN node
  } END] AS frequencies,
  COLLECT {
    CALL db.index.fulltext.queryNodes('whyso_needs', $search, {limit: $most_needs}) YIELD node
    RETURN node {
      .id, .terms, .project, .vector, .day, idle_days: size([day IN space.days_in_use WHERE day > node.day]),
      edges: [
        (node)-[edge:SERVED_BY]->(item) WHERE edge.weight > 0 OR edge.ignored > 1 AND edge.day > $resting_since
        | [item.id, edge.weight, CASE WHEN edge.day > $resting_since THEN edge.ignored ELSE 0 END]
      ]
    }
  } AS needs
