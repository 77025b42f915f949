// Extend a lease. No row comes back if it has been lost.
MATCH (job:Job {name: $name})
SET job.asked_at = datetime($now) // locks it before the lease is read
WITH job WHERE job.holder = $holder
SET job.leased_until = datetime($until)
RETURN job.run AS run
