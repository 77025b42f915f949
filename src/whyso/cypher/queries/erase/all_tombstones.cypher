// The tombstones of every space.
MATCH (tombstone:Tombstone) WHERE tombstone.space IS NOT NULL
RETURN properties(tombstone) AS tombstone ORDER BY tombstone.id
