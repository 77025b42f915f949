// Write a thought, a loop or a rehearsal in the journal.
CREATE (thought:Thought {id: $id, space: $space, at: datetime($at), expires_at: datetime($expires_at)})
SET thought += $fields
