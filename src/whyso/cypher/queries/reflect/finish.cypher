// Record how a run ended.
MATCH (job:Job {name: $name, run: $run})
SET job.last_at = datetime($now), job.last_outcome = $outcome, job.last_error = $error,
    job.next_at = coalesce(datetime($next), job.next_at)
