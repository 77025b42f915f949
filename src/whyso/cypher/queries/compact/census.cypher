// How many nodes there are of each set of labels, and relationships of each type, and how much they hold.
CALL () {
  MATCH (node)
  RETURN COLLECT { UNWIND labels(node) AS label RETURN label ORDER BY label } AS kind, properties(node) AS held
  UNION ALL
  MATCH ()-[edge]->()
  RETURN [type(edge)] AS kind, properties(edge) AS held
}
RETURN kind, count(*) AS count, sum(size(keys(held))) AS properties,
       sum(reduce(chars = 0, key IN keys(held) |
         chars + coalesce(size(toStringOrNull(held[key])), 0))) AS characters
ORDER BY kind
