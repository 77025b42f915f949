// The claims about these entities.
MATCH (claim:Claim)
WHERE claim.subject IN $ids
RETURN claim.id AS id, claim.subject AS subject, claim.topic AS topic, claim.slot AS slot
