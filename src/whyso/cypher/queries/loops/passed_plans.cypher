// The user's plans whose time has ended lately, and that have no loop.
MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0
  AND fact.kind = 'plan' AND datetime($since) < fact.valid_to <= datetime($now) AND
  // include loops/may_be_asked_about
RETURN fact.id AS id ORDER BY fact.valid_to DESC, id LIMIT $most
