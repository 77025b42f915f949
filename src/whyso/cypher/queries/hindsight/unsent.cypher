// Settled facts of which this server has no copy, and those whose sending was cut short.
MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0 AND fact.status = 'active' AND
  // include hindsight/is_settled
  AND NOT EXISTS { (fact)<-[edge:COPY_OF]-(:Copy {state: 'sent', url: $url}) WHERE edge.wording = fact.claims[0] }
RETURN fact.id AS id ORDER BY fact.arrival
