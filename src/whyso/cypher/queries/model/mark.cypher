// Ask the chat model to read those of these memories that may hold a fact.
UNWIND $ids AS id
MATCH (memory:Memory {id: id})
WHERE memory.worth_reading AND memory.status <> 'retracted' AND memory.source <> 'remember'
  AND coalesce(memory.read_by_model, 'piece') <> 'whole'
MERGE (mark:Pending {target: id, stage: 'model'})
ON CREATE SET mark.space = memory.space, mark.arrival = memory.arrival, mark.session = memory.session_id,
              mark.position = memory.position
SET mark.due = $due, mark.whole = $whole, mark.attempts = 0, mark.error = null, mark.parked = false
