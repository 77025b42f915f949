// Join a need to the items that served it or were ignored, and keep count on each item.
// The recall is matched first, so that a need is never made from one that has just been erased.
MATCH (recall:Recall {id: $recall})
SET recall += $outcome
WITH recall WHERE size($edges) > 0
MERGE (need:Need {id: $need})
ON CREATE SET need += recall {.space, .text, .terms, .session, .project}, need.space_key = $space_key
SET need.day = $day, need.vector = recall.vector
WITH need UNWIND $edges AS new
MATCH (item:Memory|Fact {id: new.id})
MERGE (need)-[edge:SERVED_BY]->(item)
ON CREATE SET item.needs_ignored = coalesce(item.needs_ignored, 0) + new.service.ignored
SET edge += new.service, edge.day = $day,
    item.times_used = CASE WHEN new.gain = 0 THEN item.times_used ELSE coalesce(item.times_used, 0) + new.gain END,
    item.needs_ignored = CASE WHEN new.gain > 0 THEN 0 ELSE item.needs_ignored END
SET item.rests_until = CASE WHEN item.needs_ignored >= $overshown THEN $day + $days_of_rest END
