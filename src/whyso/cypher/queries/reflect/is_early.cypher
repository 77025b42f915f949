// A row if a job is not due yet. A time after $latest was planned by a clock that was wrong.
MATCH (job:Job {name: $name})
WHERE job.started_at <= job.last_at AND datetime($now) < job.next_at <= datetime($latest)
RETURN true AS is_early
