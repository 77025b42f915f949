// The owner's latest acts that stand and can be undone, each with the first thing that it was about.
MATCH (receipt:Receipt)
WHERE receipt.by = 'owner' AND receipt.reason IN $kinds AND receipt.at IS NOT NULL AND receipt.space = $space
  AND receipt.trail IS NOT NULL AND receipt.id STARTS WITH 'r_' AND NOT coalesce(receipt.is_undone, false)
OPTIONAL MATCH (item:Memory|Fact {id: receipt.about[0]})
WITH receipt, item WHERE item IS NOT NULL OR size(receipt.about) = 0
ORDER BY receipt.at DESC LIMIT $most
RETURN receipt.id AS receipt, receipt.reason AS kind, toString(receipt.at) AS at, item.id AS id,
  CASE WHEN item.holds_secret IS NULL THEN left(item.text, 400) END AS text
