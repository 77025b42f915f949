// Which of these stages have something to work on.
UNWIND $stages AS stage
WITH stage WHERE EXISTS { MATCH (mark:Pending) WHERE mark.stage = stage AND mark.due <= $now }
RETURN stage
