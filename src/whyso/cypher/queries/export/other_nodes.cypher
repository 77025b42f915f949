// The nodes of a space that have no relationships, other than its Space.
CALL () {
  MATCH (node:Tombstone) WHERE node.space = $space RETURN node, 'Tombstone' AS label
  UNION ALL
  MATCH (node:LedgerEntry) WHERE node.space = $space AND node.state IS NOT NULL RETURN node, 'LedgerEntry' AS label
  UNION ALL
  MATCH (node:LedgerDay) WHERE node.space = $space AND node.day IS NOT NULL RETURN node, 'LedgerDay' AS label
  UNION ALL
  MATCH (node:JobCursor) WHERE node.space = $space AND node.job IS NOT NULL RETURN node, 'JobCursor' AS label
  UNION ALL
  MATCH (node:Pending) WHERE node.space = $space RETURN node, 'Pending' AS label
  UNION ALL
  MATCH (node:Tuning) WHERE node.space = $space RETURN node, 'Tuning' AS label
  UNION ALL
  MATCH (node:TunedModel) WHERE node.space = $space RETURN node, 'TunedModel' AS label
}
WITH node, label ORDER BY label, node.id, node.day, node.job, node.target, node.stage
