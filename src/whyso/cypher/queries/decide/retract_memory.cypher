// Take a memory out of recall, and keep it.
MATCH (memory:Memory {id: $id})
SET memory.status = 'retracted', memory.retired_at = datetime($now)
