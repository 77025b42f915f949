// A proposal that the owner has accepted counts from now.
MATCH (memory:Memory {id: $id})
SET memory.recorded_at = datetime($now)
FOREACH (stage IN $stages |
  MERGE (mark:Pending {target: memory.id, stage: stage})
  SET mark.space = memory.space, mark.arrival = 0, mark.due = 0, mark.attempts = 0)
