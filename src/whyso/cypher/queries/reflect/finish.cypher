// Give a lease back, and record how the run ended.
MATCH (job:Job {name: $name, holder: $holder})
SET job.holder = null, job.leased_until = null, job.last_at = datetime($now), job.last_outcome = $outcome,
    job.last_error = $error, job.next_at = coalesce(datetime($next), job.next_at)
