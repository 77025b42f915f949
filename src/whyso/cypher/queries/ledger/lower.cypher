// The edges that last brought this item into Related Memory. Any reinforcement still owed for that is cancelled.
MATCH (entry:LedgerEntry {space: $space})
WHERE entry.state IS NOT NULL AND $item IN entry.brought
WITH entry.at AS at, collect(entry) AS entries ORDER BY at DESC LIMIT 1
UNWIND entries AS entry
SET entry.state = 'unhelpful'
RETURN entry.first + ' ' + entry.second + ' ' + entry.tier AS edge
