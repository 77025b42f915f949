// Part of a statement: whether `copy` is still of a settled fact, in the words that it has now.
EXISTS {
  MATCH (copy)-[edge:COPY_OF]->(fact) WHERE edge.wording = fact.claims[0] AND
  // include hindsight/is_settled
}
