// Delete memories with their marks and any session left empty.
MATCH (space:Space {space: $space})
UNWIND $ids AS id
MATCH (memory:Memory {id: id})-[:IN_SESSION]->(session)
WITH space, memory, session, [(memory)-[:NEXT]-(neighbour) | neighbour.id] AS neighbours
CALL (space, memory, session) {
  SET space.memories = space.memories - 1, space.terms = space.terms - memory.term_count
  FOREACH (mark IN COLLECT {
    UNWIND $stages AS stage MATCH (mark:Pending {target: memory.id, stage: stage}) RETURN mark
  } | DELETE mark)
  MERGE (mark:Pending {target: memory.id, stage: 'unembed'})
  SET mark.space = $space, mark.arrival = 0, mark.due = 0, mark.attempts = 0
  DETACH DELETE memory
  WITH session WHERE NOT EXISTS { (session)<-[:IN_SESSION]-() }
  DETACH DELETE session
}
UNWIND neighbours AS neighbour
RETURN DISTINCT neighbour
