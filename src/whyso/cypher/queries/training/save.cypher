// Write a model in the register. It is joined to what it was trained on, so that an erasure can be seen to reach it.
MERGE (model:TunedModel {space: $space, id: $id})
ON CREATE SET model.entries = size($entries)
SET model.record = $record
FOREACH (entry IN COLLECT { MATCH (entry:Memory) WHERE entry.id IN $entries RETURN entry } |
  MERGE (model)-[:TRAINED_ON]->(entry))
