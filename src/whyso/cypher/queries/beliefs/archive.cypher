// Archive memories and facts, or restore them. A fact's status follows from its claims, so return the slots to settle.
UNWIND $ids AS id
MATCH (item:Memory|Fact {id: id})
WHERE item.status = CASE WHEN $archived THEN 'active' ELSE 'archived' END
FOREACH (_ IN CASE WHEN $archived THEN [1] ELSE [] END | SET item.idle_since = null)
FOREACH (_ IN CASE WHEN item:Memory THEN [1] ELSE [] END |
  SET item.status = CASE WHEN $archived THEN 'archived' ELSE 'active' END)
FOREACH (claim IN COLLECT { MATCH (claim:Claim) WHERE claim.id IN item.claims RETURN claim } |
  SET claim.archived = $archived)
RETURN item.slot AS slot
