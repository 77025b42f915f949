// Every change of a fact, oldest first. Being given its kind is none that a reader would see.
MATCH (:Fact {id: $id})-[:HAS_STEP]->(step) WHERE NOT (step.by = 'noticer' AND step.reason = 'revised')
WITH step ORDER BY step.number
RETURN step {.by, .reason, .status, .standing, .trust, at: toString(step.at)} AS step
