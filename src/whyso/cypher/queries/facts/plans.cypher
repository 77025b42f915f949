// The plans that fall in a period, the soonest first.
MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0
  AND fact.kind = 'plan' AND fact.status <> 'retracted' AND fact.valid_to > datetime($start)
MATCH (claim:Claim {id: fact.claims[0]}) WHERE datetime(claim.due) < datetime($end)
RETURN fact.id AS id ORDER BY datetime(claim.due), id LIMIT $most
