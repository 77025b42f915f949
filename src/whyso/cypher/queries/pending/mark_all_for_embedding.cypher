// Ask for every memory and fact to be embedded again.
MATCH (item:Memory|Fact)
WHERE item.space_key IS NOT NULL
CALL (item) {
  MERGE (mark:Pending {target: item.id, stage: 'embed'})
  ON CREATE SET mark.space = item.space, mark.arrival = item.arrival, mark.again = true
  SET mark.due = $now, mark.attempts = 0, mark.error = null
} IN TRANSACTIONS OF 5000 ROWS
RETURN count(item) AS marked
