// Remove the tombstones that no key has sealed, and return them.
MATCH (tombstone:Tombstone {space: $space}) WHERE tombstone.key IS NULL
WITH tombstone, properties(tombstone) AS hashes
DELETE tombstone
RETURN hashes
