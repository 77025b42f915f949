// Beliefs that matter and that the user has not repeated for long, those that were used most first.
MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0
  AND fact.status = 'active' AND fact.standing <> 'permanent' AND fact.valid_to IS NULL
  AND fact.valid_from < datetime($before)
  AND (fact.kind = 'health' OR fact.kind IN ['person', 'project'] AND (fact.place_by_use > 0 OR fact.witnesses > 1))
  AND NOT EXISTS { (fact)-[:EVIDENCED_BY]->(said) WHERE said.at >= datetime($before) } AND
  // include loops/may_be_asked_about
RETURN fact.id AS id ORDER BY coalesce(fact.place_by_use, 0) DESC, fact.valid_from, id LIMIT 1
