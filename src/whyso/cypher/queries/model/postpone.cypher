// The model failed on these. They wait longer each time, and after $most attempts they wait for `whyso enrich`.
UNWIND $ids AS id
MATCH (mark:Pending {target: id, stage: 'model'})
SET mark.due = $now + $seconds * 4 ^ mark.attempts, mark.attempts = mark.attempts + 1, mark.error = $error
SET mark.parked = mark.attempts >= $most
