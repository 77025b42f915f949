// How many nodes there are of each set of labels, and relationships of each type, with how many properties.
CALL () {
  MATCH (node)
  RETURN COLLECT { UNWIND labels(node) AS label RETURN label ORDER BY label } AS kind, size(keys(node)) AS properties
  UNION ALL
  MATCH ()-[edge]->()
  RETURN [type(edge)] AS kind, size(keys(edge)) AS properties
}
RETURN kind, count(*) AS count, sum(properties) AS properties ORDER BY kind
