// For each search, the memories that match it best, other than the assistant's.
UNWIND $searches AS search
RETURN search.id AS id, COLLECT {
  CALL db.index.fulltext.queryNodes('whyso_terms', search.terms, {limit: $scan}) YIELD node
  WHERE node:Memory AND node.role <> 'assistant' AND node.id <> search.id
  RETURN node.id LIMIT $limit
} AS others
