// How far a job has come in a space. It commits with the work that it stands for.
MERGE (cursor:JobCursor {space: $space, job: $job})
SET cursor += $cursors
