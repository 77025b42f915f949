// Have the noticer read what a space held before it was switched on, after all other work.
MATCH (item:Memory|Fact)
WHERE item.space = $space AND item.arrival > 0
  AND (item:Fact OR (item.role = 'user' AND NOT item.small_talk) OR EXISTS { (item)<-[:QUOTES]-() })
CALL (item) {
  MERGE (mark:Pending {target: item.id, stage: CASE WHEN item:Fact THEN 'compare' ELSE 'notice' END})
  ON CREATE SET mark.space = item.space, mark.arrival = item.arrival, mark.due = $after + item.arrival,
                mark.attempts = 0, mark.again = true
} IN TRANSACTIONS OF 5000 ROWS
