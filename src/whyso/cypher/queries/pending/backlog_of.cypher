// Unfinished work on these memories and facts.
UNWIND $ids AS id
UNWIND $stages AS stage
MATCH (mark:Pending {target: id, stage: stage})
RETURN count(DISTINCT mark.target) AS items, count(mark) AS marks,
       collect(DISTINCT mark.stage) AS stages, max(mark.error) AS error
