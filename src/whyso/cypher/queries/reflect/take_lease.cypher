// Take a job's lease, unless another holder's is still running. A run that was cut off lately is continued.
MERGE (job:Job {name: $name})
ON CREATE SET job.space = ''
SET job.asked_at = datetime($now) // locks it before the lease is read
WITH job WHERE job.holder IS NULL OR job.holder = $holder OR job.leased_until < datetime($now)
WITH job, job.holder IS NOT NULL AND job.scope = $scope AND job.started_at > datetime($resume_after) AS resumes,
     $only_due AND job.holder IS NULL AND coalesce(datetime($now) < job.next_at <= datetime($latest), false) AS is_early
FOREACH (_ IN CASE WHEN is_early THEN [] ELSE [1] END |
  SET job.holder = $holder, job.leased_until = datetime($until), job.scope = $scope,
      job.run = CASE WHEN resumes THEN job.run ELSE randomUUID() END,
      job.started_at = CASE WHEN resumes THEN job.started_at ELSE datetime($now) END)
RETURN job.run AS run, is_early
