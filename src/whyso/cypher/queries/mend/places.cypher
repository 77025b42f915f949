// The claims that name a place.
MATCH (claim:Claim {space: $space})
WHERE claim.predicate IN $predicates AND claim.value IS NOT NULL AND coalesce(claim.family, 'region') = 'region'
RETURN claim.id AS id, claim.slot AS slot, claim.value AS value
