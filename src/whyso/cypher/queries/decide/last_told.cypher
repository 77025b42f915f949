// When the latest digest before this time told the owner of changes.
OPTIONAL MATCH (receipt:Receipt)
WHERE receipt.by = 'digest' AND receipt.reason = 'told' AND receipt.at < datetime($before) AND receipt.space = $space
RETURN toString(max(receipt.at)) AS at
