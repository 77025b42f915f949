// Claims that quote nothing.
MATCH (claim:Claim) WHERE claim.id IN $ids
DETACH DELETE claim
