// When a space's journal was read or shared from, the latest first.
MATCH (receipt:Receipt) WHERE receipt.by = 'journal' AND receipt.reason IN $reasons AND receipt.space = $space
WITH receipt ORDER BY receipt.at DESC LIMIT $limit
RETURN toString(receipt.at) AS at, receipt.reason AS scope, receipt.about AS about,
  coalesce(receipt.thoughts, 0) AS thoughts, receipt.thought[0] AS thought, receipt.thought[1] AS kind
