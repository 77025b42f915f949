// The owner has answered for a held memory. A proposal that is accepted counts from now.
MATCH (memory:Memory {id: $id})
SET memory[$mark] = null
WITH memory WHERE $takes_effect
SET memory.status = 'active', memory.retired_at = null, memory.recorded_at = datetime($now)
FOREACH (stage IN $stages |
  MERGE (mark:Pending {target: memory.id, stage: stage})
  SET mark.space = memory.space, mark.arrival = 0, mark.due = 0, mark.attempts = 0)
