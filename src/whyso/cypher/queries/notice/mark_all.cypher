// Have the noticer read what a space held before it was switched on, after all other work.
MATCH (memory:Memory)
WHERE memory.space = $space AND memory.arrival > 0
  AND ((memory.role = 'user' AND NOT memory.small_talk) OR EXISTS { (memory)<-[:QUOTES]-() })
CALL (memory) {
  MERGE (mark:Pending {target: memory.id, stage: 'notice'})
  ON CREATE SET mark.space = memory.space, mark.arrival = memory.arrival, mark.due = $after + memory.arrival,
                mark.attempts = 0, mark.again = true
} IN TRANSACTIONS OF 5000 ROWS
