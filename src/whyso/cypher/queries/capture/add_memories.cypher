// Store new memories in their sessions, each with a mark for every stage that it still needs.
MATCH (space:Space {space: $space})
UNWIND $memories AS new
CALL (space, new) {
  MERGE (session:Session {id: new.properties.session_id})
  ON CREATE SET session.space = $space, session.source = new.properties.source,
                session.name = new.properties.session, session.next_seq = 0, session.origin = new.origin
  WITH session, coalesce(new.seq, session.next_seq) AS seq, space.arrivals + 1 AS arrival
  SET session.next_seq = CASE WHEN seq < session.next_seq THEN session.next_seq ELSE seq + 1 END,
      space.arrivals = arrival, space.memories = space.memories + 1, space.terms = space.terms + new.properties.term_count
  CREATE (memory:Memory)-[:IN_SESSION]->(session)
  SET memory = new.properties, memory.space = $space, memory.valid_to = datetime(new.valid_to),
      memory.status = CASE WHEN datetime(new.valid_to) <= datetime($now) THEN 'superseded' ELSE 'active' END,
      memory.seq = seq, memory.arrival = arrival,
      // Sorts by seq, and by arrival where two share one.
      memory.position = right('000000000000000' + seq, 16) + right('00000000000' + arrival, 12),
      memory.at = datetime(new.at), memory.recorded_at = datetime($now), memory.idle_since = datetime($now)
  FOREACH (stage IN $stages |
    CREATE (:Pending {space: $space, target: memory.id, stage: stage, arrival: arrival, due: $due, attempts: 0}))
}
WITH new.properties.id AS id
// include store/lengthen_ids
