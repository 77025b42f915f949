// The last 50 runs of a job that changed something or failed. A run over all spaces has no space.
WITH null AS only_space
MATCH (run:Receipt)
WHERE run.by STARTS WITH 'reflection:' AND run.about IS NOT NULL AND NOT run.reason IN ['nothing_to_do', 'no_model']
  AND (only_space IS NULL OR run.space IN [only_space, ''])
RETURN run.space AS space, datetime.truncate('second', run.at) AS at, split(run.by, ':')[1] AS job, run.reason AS outcome,
       [key IN keys(run) WHERE NOT key IN ['id', 'space', 'at', 'by', 'reason', 'about'] | key + ' ' + run[key]] AS counts
ORDER BY run.at DESC LIMIT 50
