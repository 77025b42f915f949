// A space's bank. After a restore into another store, the ledger knows nothing of what it holds.
MATCH (space:Space {space: $space}) WHERE space.bank IS NOT NULL
RETURN space.bank AS name, NOT EXISTS { (:Copy {space: $space, bank: space.bank}) } AS is_unknown
