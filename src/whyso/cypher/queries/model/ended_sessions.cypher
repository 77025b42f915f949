// Conversations that have been silent long enough to count as ended.
MATCH (session:Session)
WHERE session.ends_at <= $now
RETURN session.id AS id, session.space AS space LIMIT 20
