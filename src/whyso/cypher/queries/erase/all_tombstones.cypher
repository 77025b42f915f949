// The tombstones of every space.
MATCH (tombstone:Tombstone)
RETURN properties(tombstone) AS tombstone ORDER BY tombstone.id
