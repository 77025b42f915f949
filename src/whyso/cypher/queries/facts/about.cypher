// The newest facts about an entity.
MATCH (:Entity {id: $entity})<-[:ABOUT]-(fact:Fact)
WHERE fact.status IN $statuses
RETURN fact.id AS id ORDER BY fact.arrival DESC LIMIT $limit
