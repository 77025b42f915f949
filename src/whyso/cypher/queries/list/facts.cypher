// One page of a space's facts, in order of arrival; with $id, just that fact.
MATCH (fact:Fact)
WHERE fact.space = $space AND fact.arrival > $after AND fact.status IN $statuses AND ($id IS NULL OR fact.id = $id)
WITH fact ORDER BY fact.space, fact.arrival LIMIT $limit
RETURN fact.arrival AS arrival, fact {
  .id, .text, .status, .standing, .trust, .authority,
  sources: [(fact)-[:EVIDENCED_BY]->(memory) | memory.source_id]
} AS record
