// A space's hand-off entries, the oldest first: those named, or else those that are open or were made since a time.
MATCH (entry:Memory) WHERE entry.space = $space AND entry.entry_type IS NOT NULL AND entry.status <> 'retracted'
  AND ($ids IS NULL OR entry.id IN $ids)
WITH entry,
  // include handoffs/status
  AS status
WHERE $ids IS NOT NULL OR status IN ['open', 'blocked'] OR entry.at >= datetime($since)
WITH entry, status ORDER BY entry.arrival
RETURN entry.id AS id, entry.short_id AS short_id, entry.entry_type AS type, entry.text AS text, status, toString(entry.at) AS at,
  CASE entry.role WHEN 'user' THEN 'owner' ELSE 'agent' + coalesce(' ' + entry.speaker, '') END AS by,
  entry.role = 'user' AS is_owners, entry.successes AS successes, entry.failures AS failures,
  head([(entry)-[:REVIEWS]->(other) | other.id]) AS reviews, head([(entry)-[:REVISES]->(other) | other.id]) AS revises,
  head([(entry)-[:RESOLVES]->(other) | other.id]) AS resolves,
  [(entry)-[link:REVIEWS|REVISES|RESOLVES]->(other)
    | toLower(type(link)) + ' ' + coalesce(other.short_id, left(other.id, 8))] AS links,
  [entry.metadata] + COLLECT {
    MATCH (entry)<-[:RESOLVES]-(later) WHERE later.status <> 'retracted' RETURN later.metadata ORDER BY later.arrival
  } AS versions
