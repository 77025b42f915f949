// A stage has finished with these, and $some of them go on to the next, in the same order.
UNWIND $ids AS id
MATCH (done:Pending {target: id, stage: $stage})
WITH id, done, done {.space, .arrival, .due, .again} AS was
DELETE done
WITH id, was WHERE id IN $some
MERGE (mark:Pending {target: id, stage: $next})
ON CREATE SET mark.again = was.again
SET mark.space = was.space, mark.arrival = was.arrival, mark.due = was.due, mark.attempts = 0
