// How many memories and facts any stage has yet to process.
MATCH (mark:Pending)
RETURN count(DISTINCT mark.target) AS items
