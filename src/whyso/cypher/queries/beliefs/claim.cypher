// A claim as it is stored; or, if its note has been edited, the claim that took its place.
MATCH (named:Claim {id: $id})
MATCH (claim:Claim {slot: named.slot})-[:QUOTES]->(memory)
WHERE (claim = named OR $id IN claim.inherits) AND memory.replaced_at IS NULL
RETURN properties(claim) AS claim
