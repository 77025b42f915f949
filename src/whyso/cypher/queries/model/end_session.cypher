// The turns to read together now that a conversation has ended: none, if the model has seen them together already.
MATCH (session:Session {id: $id})
WITH session, coalesce(session.pieces, 0) AS pieces,
     COLLECT { MATCH (session)<-[:IN_SESSION]-(memory) WHERE memory.read_by_model = 'piece' RETURN memory } AS read,
     COLLECT {
       MATCH (session)<-[:IN_SESSION]-(memory), (mark:Pending {target: memory.id, stage: 'model'})
       WHERE mark.attempts = 0 RETURN memory.id
     } AS waiting
SET session.pieces = 0, session.ends_at = null
RETURN waiting + CASE WHEN pieces > 1 OR waiting <> [] THEN [memory IN read | memory.id] ELSE [] END AS ids
