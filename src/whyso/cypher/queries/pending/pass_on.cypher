// Those of these items that a stage has just finished with go on to the next, in the same order.
UNWIND $ids AS id
MATCH (done:Pending {target: id, stage: $stage})
MERGE (mark:Pending {target: id, stage: $next})
ON CREATE SET mark.again = done.again
SET mark.space = done.space, mark.arrival = done.arrival, mark.due = done.due, mark.attempts = 0
