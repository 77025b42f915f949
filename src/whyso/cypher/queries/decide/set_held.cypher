// Put a memory up for the owner's word again, or take it off.
MATCH (memory:Memory {id: $id})
SET memory[$mark] = CASE WHEN $is_held THEN true END
