// Weaken the edges that last brought this item into Related Memory, and cancel any reinforcement still owed for that.
MATCH (entry:LedgerEntry {space: $space})
WHERE entry.state IS NOT NULL AND $item IN entry.brought
WITH entry.at AS at, collect(entry) AS entries ORDER BY at DESC LIMIT 1
UNWIND entries AS entry
MATCH (:Memory|Fact {id: entry.first})-[edge:RELATED {tier: entry.tier}]-(other)
WHERE other.id = entry.second
SET entry.state = 'unhelpful', edge.weight = edge.weight * (1 - $penalty)
