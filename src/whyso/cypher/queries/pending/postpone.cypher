// A stage failed on these. Each waits twice as long as last time, up to a minute.
UNWIND $ids AS id
MATCH (mark:Pending {target: id, stage: $stage})
SET mark.due = $now + CASE WHEN mark.attempts < 7 THEN 0.5 * 2 ^ mark.attempts ELSE 60 END,
    mark.attempts = mark.attempts + 1, mark.error = $error
