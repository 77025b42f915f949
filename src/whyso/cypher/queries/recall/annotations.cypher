// What recall must know of hand-off entries and of whyso's own writings. Few items are either, so it is asked apart.
MATCH (entry:Memory) WHERE entry.id IN $ids
WITH entry, entry AS derived
RETURN entry.id AS id, entry.entry_type AS entry_type, entry.written_as AS written_as,
  entry.successes AS successes, entry.failures AS failures,
  // include handoffs/status
  AS entry_status,
  // include derived/is_stale
  AS is_stale
