// The space's bank has been deleted.
MATCH (space:Space {space: $space})
REMOVE space.bank
