// Every change of a fact, oldest first.
MATCH (:Fact {id: $id})-[:HAS_STEP]->(step)
WITH step ORDER BY step.number
RETURN step {.by, .reason, .status, .standing, .trust, at: toString(step.at)} AS step
