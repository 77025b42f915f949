// Unfinished work: in every space, or in $space up to $arrival.
MATCH (mark:Pending)
WHERE mark.stage IN $stages AND mark.is_parked IS NULL AND ($space IS NULL OR (mark.space = $space AND mark.arrival <= $arrival))
RETURN count(DISTINCT mark.target) AS items, count(mark) AS marks,
       collect(DISTINCT mark.stage) AS stages, max(mark.error) AS error
