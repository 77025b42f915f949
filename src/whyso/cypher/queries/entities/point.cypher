// Point each entity straight at the one that it counts as, and list the aliases there.
UNWIND $entities AS new
MATCH (entity:Entity {id: new.id}), (canonical:Entity {id: new.canonical})
CALL (entity, canonical) {
  FOREACH (old IN [(entity)-[same:SAME_AS]->() | same] | DELETE old)
  FOREACH (_ IN CASE WHEN entity = canonical THEN [] ELSE [1] END | CREATE (entity)-[:SAME_AS]->(canonical))
}
WITH collect(entity) AS entities
UNWIND entities AS entity
SET entity.aliases = COLLECT { MATCH (alias)-[:SAME_AS]->(entity) RETURN alias.name ORDER BY alias.name }
