// The owner's reactions that stand.
MATCH (receipt:Receipt) WHERE receipt.by = 'owner' AND receipt.reason IN $reactions AND receipt.at IS NOT NULL
  AND receipt.space = $space AND NOT coalesce(receipt.is_undone, false)
RETURN toString(receipt.at) AS at, receipt.reason AS reaction, receipt.thought[0] AS thought, receipt.thought[1] AS kind
