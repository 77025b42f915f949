// Memories and facts whose id starts like this.
// The id of a fact that was merged into another leads there.
MATCH (item:Memory|Fact)
WHERE item.id STARTS WITH $prefix AND item.space = $space
OPTIONAL MATCH (claim:Claim {id: item.claims[0]})
WHERE item.status = 'retracted' AND EXISTS { (:Fact {id: claim.fact}) }
RETURN coalesce(claim.fact, item.id) AS id, coalesce(item.short_id, left(item.id, 8)) AS short_id, left(item.text, 80) AS opening
ORDER BY short_id LIMIT $limit
