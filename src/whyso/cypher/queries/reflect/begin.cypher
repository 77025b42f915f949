// Begin a run of a job. One that was cut off lately is continued.
MERGE (job:Job {name: $name})
ON CREATE SET job.space = ''
WITH job, (job.last_at IS NULL OR job.last_at < job.started_at) AND job.scope = $scope
          AND job.started_at > datetime($resume_after) AS resumes
SET job.scope = $scope, job.run = CASE WHEN resumes THEN job.run ELSE randomUUID() END,
    job.started_at = CASE WHEN resumes THEN job.started_at ELSE datetime($now) END
RETURN job.run AS run
