// List earlier wiki edits for review, and let conflicts that expired in silence wait again.
CALL () {
  MATCH (memory:Memory)
  WHERE memory.space = $space AND memory.arrival > 0 AND memory.source = 'wiki-edit' AND memory.role = 'user'
    AND memory.status <> 'retracted'
  SET memory.is_unapproved = true
}
MATCH (later)-[conflict:CONTRADICTS {space: $space, state: 'expired'}]->(earlier)
WHERE none(side IN [later, earlier] WHERE side.status IN ['superseded', 'retracted'])
SET conflict.state = 'candidate'
