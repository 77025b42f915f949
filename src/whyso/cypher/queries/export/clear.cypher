// Empty a space for a restore, and ask for its vectors to go. What was erased stays erased, and no model is lost sight of.
CALL () {
  // include export/linked_nodes
  RETURN node
  UNION ALL
  // include export/other_nodes
  WHERE NOT label IN ['Tombstone', 'TunedModel'] AND (label <> 'Pending' OR node.stage <> 'unembed')
  RETURN node
  UNION ALL
  MATCH (node:Recall) WHERE node.space = $space AND node.state IS NOT NULL
  RETURN node
}
WITH node LIMIT $limit
FOREACH (_ IN CASE WHEN node:Memory OR node:Fact THEN [1] ELSE [] END |
  MERGE (mark:Pending {target: node.id, stage: 'unembed'})
  SET mark.space = $space, mark.arrival = 0, mark.due = 0, mark.attempts = 0)
DETACH DELETE node
RETURN count(*) AS deleted
