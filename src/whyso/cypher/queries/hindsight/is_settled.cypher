// Part of a statement: whether `fact` is settled, and so may have a copy in Hindsight.
(fact.status IN ['active', 'archived'] AND fact.standing <> 'provisional' AND fact.authority IN ['owner', 'user']
  AND coalesce(fact.valid_to > datetime($now), true)
  AND NOT EXISTS { (fact)-[:EVIDENCED_BY]->(said) WHERE toLower(said.project) IN $left_out })
