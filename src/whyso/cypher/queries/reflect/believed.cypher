// Those of these facts that are believed, each with the claim that words it. A model sees only what it may have read.
UNWIND $ids AS id
MATCH (fact:Fact {id: id})
WHERE fact.space = $space AND fact.status IN ['active', 'contested', 'archived']
// include facts/as_said
RETURN collect({
  id: fact.id, arrival: fact.arrival, claim: properties(claim),
  is_for_the_model: memory.read_by_model IS NOT NULL OR memory.source = 'remember',
  ruled_on: [(fact)-[:CONTRADICTS|SUPERSEDES]-(other) | other.id]
}) AS facts
