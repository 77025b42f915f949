// Ledger entries that have yet to reinforce their edge.
MATCH (entry:LedgerEntry {space: $space, state: 'open'})
RETURN entry.id AS id, entry.first AS first, entry.second AS second, entry.tier AS tier LIMIT $limit
