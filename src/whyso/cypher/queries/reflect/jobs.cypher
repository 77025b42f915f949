// When each job last ran, and when it is due.
MATCH (job:Job)
RETURN job.name AS name, toString(job.last_at) AS last_run, job.last_outcome AS last_outcome,
       job.last_error AS error, toString(job.next_at) AS next_run
