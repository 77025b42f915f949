// Turn these memories into history: out of their session's order, and into the indexes' shelf for the past.
// Returns what referred to them, so that it can refer to what stands in their place.
UNWIND $ids AS id
MATCH (memory:Memory {id: id})-[:IN_SESSION]->(session)
WHERE memory.replaced_at IS NULL
SET memory.replaced_at = datetime($now), memory.position = null, memory.worth_reading = false,
    memory.valid_to = CASE WHEN memory.valid_to < datetime($now) THEN memory.valid_to ELSE datetime($now) END,
    memory.status = CASE memory.status WHEN 'retracted' THEN 'retracted' ELSE 'superseded' END,
    memory.space_key = $past_key
MERGE (mark:Pending {target: id, stage: 'embed'})
SET mark.space = memory.space, mark.arrival = 0, mark.again = true, mark.due = 0, mark.attempts = 0
WITH memory, session, [
  (other)-[edge:RELATED {state: 'active'}]->(memory) WHERE edge.tier IN ['explicit_reference', 'provenance']
  | {memory: other.id, tier: edge.tier, origin: session.origin, heading: split(memory.text, '\n')[0]}
] AS referrers
FOREACH (mark IN COLLECT {
  MATCH (mark:Pending {target: memory.id}) WHERE mark.stage IN ['link', 'extract', 'notice', 'model'] RETURN mark
} | DELETE mark)
FOREACH (edge IN [(memory)-[edge:RELATED]-() | edge] | DELETE edge)
FOREACH (edge IN [(memory)-[edge:NEXT]-() | edge] | DELETE edge)
WITH referrers
UNWIND referrers AS referrer
RETURN referrer
