// Make these memories current again. Returns the claims that were withdrawn with them.
MATCH (memory:Memory) WHERE memory.id IN $ids
WITH memory, memory.earlier_claims AS claims
SET memory.status = CASE memory.status WHEN 'retracted' THEN 'retracted' ELSE memory.earlier_status END,
    memory.valid_to = memory.earlier_valid_to, memory.space_key = $space_key,
    memory.position = right('000000000000000' + memory.seq, 16) + right('00000000000' + memory.arrival, 12)
REMOVE memory.replaced_at, memory.replaced_by_import, memory.earlier_status, memory.earlier_valid_to, memory.earlier_claims
FOREACH (stage IN ['link', 'embed'] |
  MERGE (mark:Pending {target: memory.id, stage: stage})
  SET mark.space = memory.space, mark.arrival = 0, mark.again = true, mark.due = 0, mark.attempts = 0)
WITH memory, claims WHERE memory.status <> 'retracted'
UNWIND claims AS claim
RETURN claim
