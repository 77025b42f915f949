// Delete the claims that quote these memories, or that a model read with their help.
MATCH (claim:Claim)
WHERE claim.space = $space AND (claim.memory IN $ids OR any(id IN claim.context WHERE id IN $ids))
WITH claim, claim {.id, .slot, .linked_slots} AS gone
DETACH DELETE claim
RETURN gone
