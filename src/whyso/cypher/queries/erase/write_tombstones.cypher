// A tombstone of hashes keeps a memory from coming back.
UNWIND $tombstones AS new
MERGE (tombstone:Tombstone {id: new.id})
SET tombstone += new
