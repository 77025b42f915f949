// The best established facts about a person.
MATCH (:Entity {id: $entity})-[:SAME_AS*0..1]->()<-[:ABOUT]-(fact:Fact {status: 'active'})
WHERE fact.standing <> 'provisional' AND coalesce(fact.predicate, '') <> 'did'
RETURN fact.id AS id ORDER BY fact.standing = 'permanent' DESC, fact.trust DESC, fact.arrival DESC LIMIT $limit
