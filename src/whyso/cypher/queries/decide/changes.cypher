// What was done without the owner and still stands: an agent forgot something, a lesser word replaced the owner's,
// or an agent named a fact of the user's as replaced.
CALL () {
  MATCH (receipt:Receipt)
  WHERE receipt.by = 'agent' AND receipt.reason = 'forget' AND receipt.at > datetime($since)
    AND receipt.space = $space AND NOT coalesce(receipt.taken_back, false)
  MATCH (item:Memory|Fact {id: receipt.about[0], status: 'retracted'})
  WHERE item.retired_at <= receipt.at
  RETURN 'forgotten' AS kind, item, null AS replaced_by
  UNION
  MATCH (item:Fact)
  WHERE item.space = $space AND item.arrival > 0 AND item.status = 'superseded' AND item.retired_at > datetime($since)
  MATCH (item)<-[:SUPERSEDES]-(new)
  WHERE new.authority <> 'owner' AND (item.authority = 'owner' OR item.authority = 'user' AND EXISTS {
    MATCH (claim:Claim) WHERE claim.id IN new.claims AND any(id IN claim.contradicts WHERE id IN item.claims)
      AND claim.method <> 'model'
  })
  RETURN 'replaced' AS kind, item, new.text AS replaced_by
}
WITH kind, item, replaced_by ORDER BY item.retired_at
RETURN kind, item.id AS id, item.text AS text, replaced_by, toString(item.retired_at) AS at
