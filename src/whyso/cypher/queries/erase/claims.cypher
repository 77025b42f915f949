// Delete the claims that quote these memories, or that a model read with their help.
MATCH (claim:Claim)
WHERE claim.space = $space AND (claim.memory IN $ids OR any(id IN claim.context WHERE id IN $ids))
// A fact that was withdrawn when entities merged still has the words, in the slot that the claim has left.
WITH claim, claim {
  .id, slots: [claim.slot] + claim.linked_slots + [(claim)-[:QUOTES]->()<-[:EVIDENCED_BY]-(fact) | fact.slot]
} AS gone
DETACH DELETE claim
RETURN gone
