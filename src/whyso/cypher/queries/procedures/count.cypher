// Set how often a procedure has worked and failed. What agents or the owner have reported of it counts too.
// The prompts that asked for its task name it, since recall finds it by them.
MATCH (procedure:Memory {id: $id})
CALL () { MATCH (prompt:Memory) WHERE prompt.id IN $prompts SET prompt.procedure = $id }
WITH procedure, [
  (procedure)<-[:RESOLVES]-(report) WHERE report.status <> 'retracted' | coalesce(report.metadata, '')
] AS reports
WITH procedure, $successes + size([each IN reports WHERE each CONTAINS '"outcome": "success"']) AS successes,
  $failures + size([each IN reports WHERE each CONTAINS '"outcome": "failure"']) AS failures
WHERE [procedure.successes, procedure.failures] <> [successes, failures]
SET procedure.successes = successes, procedure.failures = failures
RETURN procedure.id AS id
