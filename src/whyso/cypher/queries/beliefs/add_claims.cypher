// Store new claims on the memories that they quote, unless a memory has been forgotten or erased meanwhile.
UNWIND $claims AS new
MATCH (memory:Memory {id: new.memory})
WHERE memory.space = $space AND memory.status <> 'retracted' AND memory.replaced_at IS NULL
  AND all(id IN new.context WHERE EXISTS { (:Memory {id: id}) })
MERGE (claim:Claim {id: new.id})
ON CREATE SET claim = new, claim.space = $space
MERGE (claim)-[:QUOTES]->(memory)
// The noticer says of what kind each is.
WITH DISTINCT memory, claim.kind IS NULL AS is_unsorted WHERE is_unsorted
MERGE (mark:Pending {target: memory.id, stage: 'notice'})
ON CREATE SET mark.space = $space, mark.arrival = memory.arrival, mark.due = 0, mark.attempts = 0
