// A row if the owner gave this memory outright: as an entry, a statement or an edit.
MATCH (memory:Memory {id: $id, role: 'user'})
WHERE memory.entry_type IS NOT NULL OR memory.stated_by = 'owner'
RETURN true AS is_the_owners
