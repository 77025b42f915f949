// Memories and facts whose id starts like this. Two are enough to know that it is ambiguous.
// The id of a fact that was merged into another leads there.
MATCH (item:Memory|Fact)
WHERE item.id STARTS WITH $prefix AND item.space = $space
OPTIONAL MATCH (claim:Claim {id: item.claims[0]})
WHERE item.status = 'retracted' AND EXISTS { (:Fact {id: claim.fact}) }
RETURN coalesce(claim.fact, item.id) AS id LIMIT 2
