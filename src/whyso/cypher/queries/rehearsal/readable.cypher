// Those of these memories and facts that a model has been allowed to read.
MATCH (item:Memory|Fact) WHERE item.id IN $ids AND EXISTS {
  MATCH (item)-[:EVIDENCED_BY*0..1]->(memory:Memory) WHERE
  // include insights/may_be_read
}
RETURN item.id AS id
