// The best keyword matches, the first of them loaded, and this space's own term statistics to score them by.
// Also the needs that are like it. The space is inside each Lucene query, because the procedure's limit applies before any Cypher filter.
WITH COLLECT {
  CALL db.index.fulltext.queryNodes('whyso_terms', $search, {limit: $scan}) YIELD node, score
  WHERE ($as_of IS NULL OR node.at IS NULL OR node.at.epochSeconds <= $as_of)
    AND ($recorded_by IS NULL OR node.recorded_at.epochSeconds <= $recorded_by)
    AND ($among IS NULL OR node.id IN $among)
  WITH node, score LIMIT $proposed
  // Lucene breaks ties by the order of its files, which a restore changes.
  WITH node, score ORDER BY score DESC, node.id LIMIT $limit
  RETURN [node.id, CASE WHEN node.role = 'user' THEN node.speaker END]
} AS matches
WITH matches, [match IN matches WHERE match[0] STARTS WITH 'm_' | match[0]][..$loaded] AS memory_ids,
  [match IN matches[..$loaded] WHERE match[0] STARTS WITH 'f_' | match[0]] AS fact_ids
CALL (memory_ids, fact_ids) {
  // include recall/items_by_id
}
OPTIONAL MATCH (space:Space {space: $space})
RETURN matches, items, coalesce(space.memories + space.facts, 0) AS size,
       coalesce(space.memories, 0) AS memories, coalesce(space.terms, 0) AS terms,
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
