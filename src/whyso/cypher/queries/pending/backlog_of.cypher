// Unfinished work on these memories and facts, and on the facts drawn from them.
UNWIND $ids AS given
UNWIND [given] + COLLECT { MATCH (:Memory {id: given})<-[:EVIDENCED_BY]-(fact) RETURN fact.id } AS id
UNWIND $stages AS stage
MATCH (mark:Pending {target: id, stage: stage})
RETURN count(DISTINCT given) AS items, count(mark) AS marks,
       collect(DISTINCT mark.stage) AS stages, max(mark.error) AS error
