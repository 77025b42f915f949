// One claim, as it is stored.
MATCH (claim:Claim {id: $id})
RETURN properties(claim) AS claim
