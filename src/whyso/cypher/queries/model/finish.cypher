// The model has read these. A conversation that it read in pieces is read whole when it ends.
MATCH (memory:Memory)
WHERE memory.id IN $ids
SET memory.read_by_model = CASE WHEN $whole THEN 'whole' ELSE 'piece' END
WITH DISTINCT memory.session_id AS id
MATCH (session:Session {id: id})
WHERE NOT $whole
SET session.pieces = coalesce(session.pieces, 0) + 1, session.ends_at = $ends_at
