// How many memories and facts any stage has yet to process.
MATCH (mark:Pending) WHERE mark.is_parked IS NULL
RETURN count(DISTINCT mark.target) AS items
