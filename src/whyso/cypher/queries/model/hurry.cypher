// Someone is waiting for these, so their batch need not fill.
UNWIND $ids AS id
MATCH (mark:Pending {target: id, stage: 'model'})
WHERE mark.attempts = 0
SET mark.due = 0
