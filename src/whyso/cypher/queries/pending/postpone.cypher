// A stage failed on these. Each waits twice as long as last time, or is parked once it has failed $after times.
UNWIND $ids AS id
MATCH (mark:Pending {target: id, stage: $stage})
WITH mark, mark.is_parked IS NOT NULL OR coalesce(mark.attempts + 1 >= $after, false) AS is_parked
SET mark.due = $now + CASE WHEN is_parked THEN $parked_for WHEN mark.attempts < 7 THEN 0.5 * 2 ^ mark.attempts ELSE $longest END,
    mark.is_parked = CASE WHEN is_parked THEN true END, mark.attempts = mark.attempts + 1, mark.error = $error
