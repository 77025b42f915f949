// An entity by id, and the one that it counts as.
MATCH (named:Entity {id: $id})
WHERE named.space = $space
WITH named, coalesce(head([(named)-[:SAME_AS]->(canonical) | canonical]), named) AS entity
WITH named, entity, [entity] + [(alias)-[:SAME_AS]->(entity) | alias] AS all_of_it
RETURN named.id AS named, entity.id AS id, entity.name AS name, entity.aliases AS aliases,
       [each IN all_of_it | each.id] AS members,
       COUNT { UNWIND all_of_it AS each MATCH (each)<-[:MENTIONS]-(memory) RETURN DISTINCT memory } AS mentions,
       [(entity)-[:MAYBE_SAME_AS]-(other) WHERE NOT other IN all_of_it | other.name] AS maybe_same_as
