// Drop old ledger entries that have been used, and old daily roll-ups.
CALL () {
  MATCH (entry:LedgerEntry {space: $space})
  WHERE entry.state IN ['applied', 'unhelpful', 'ignored'] AND entry.at < datetime($cutoff)
  WITH entry LIMIT $limit
  DELETE entry
  RETURN count(*) AS entries
}
CALL () {
  MATCH (day:LedgerDay {space: $space})
  WHERE day.day < date(datetime($cutoff))
  DELETE day
  RETURN count(*) AS days
}
RETURN entries, days
