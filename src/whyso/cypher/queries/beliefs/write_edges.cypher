// Make the edges of changed facts match their state. Recall reads the state; the edges are there to be queried.
UNWIND $facts AS new
MATCH (fact:Fact {id: new.id})
CALL (fact) {
  MATCH (fact)-[old:EVIDENCED_BY|ABOUT|SUPERSEDES]->()
  DELETE old
}
CALL (fact, new) {
  MERGE (entity:Entity {id: new.subject})
  ON CREATE SET entity.space = $space, entity.name = new.subject_name, entity.key = new.subject_key, entity.aliases = []
  CREATE (fact)-[:ABOUT]->(entity)
}
CALL (fact, new) {
  UNWIND new.evidence AS span
  MATCH (memory:Memory {id: span.memory})
  CREATE (fact)-[:EVIDENCED_BY {quote: span.quote, start: span.start, end: span.end}]->(memory)
}
CALL (fact, new) {
  UNWIND new.replaces AS id
  MATCH (replaced:Fact {id: id})
  CREATE (fact)-[:SUPERSEDES]->(replaced)
}
CALL (fact, new) {
  UNWIND new.rivals AS id
  MATCH (rival:Fact {id: id})
  MERGE (fact)-[contest:CONTRADICTS]-(rival)
  ON CREATE SET contest.weight = 1.0
  // Which of the two holds is now for the owner to say.
  WITH fact, rival
  MATCH (fact)-[:EVIDENCED_BY]->()-[update:RELATED {tier: 'update'}]-()<-[:EVIDENCED_BY]-(rival)
  SET update.state = 'invalidated'
}
CALL (fact, new) {
  MATCH (fact)-[contest:CONTRADICTS]-(rival)
  WHERE rival.id IN new.rivals OR NOT coalesce(contest.state, '') IN ['candidate', 'expired']
  SET contest.state = CASE
    WHEN rival.id IN new.rivals AND fact.status = 'contested' AND rival.status = 'contested' THEN 'active'
    ELSE 'resolved' END
}
