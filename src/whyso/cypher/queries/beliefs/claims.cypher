// The claims in these slots.
MATCH (claim:Claim)
WHERE claim.slot IN $slots
// include beliefs/as_settled
