// How many of a space's items may take a place in a search, and then be left out of its hits.
RETURN COUNT {
  MATCH (memory:Memory) WHERE memory.space = $space AND memory.arrival > 0
    AND (memory.status = 'retracted' OR memory.valid_to IS NOT NULL)
} + COUNT {
  MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0 AND fact.status = 'retracted'
} AS unshown
