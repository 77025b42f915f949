// Take the date from memories that were dated well after they arrived, and from their claims. Returns the slots to settle.
MATCH (memory:Memory)
WHERE memory.space = $space AND memory.at > memory.recorded_at + duration({seconds: $leeway})
WITH memory, memory.recorded_at + duration({seconds: $leeway}) AS latest
SET memory.misdated_as = toString(memory.at), memory.at = null
MERGE (mark:Pending {target: memory.id, stage: 'embed'})
ON CREATE SET mark.space = $space, mark.arrival = memory.arrival, mark.again = true, mark.due = 0, mark.attempts = 0
WITH memory, latest
MATCH (memory)<-[:QUOTES]-(claim:Claim)
SET claim.valid_from = CASE WHEN datetime(claim.valid_from) <= latest THEN claim.valid_from END
FOREACH (_ IN CASE WHEN claim.overrides THEN [] ELSE [1] END |
  SET claim.said_at = null, claim.said_before = toString(memory.recorded_at))
RETURN DISTINCT claim.slot AS slot
