// Write a model in the register, with the ids of the entries that it was trained on.
MERGE (model:TunedModel {space: $space, id: $id})
ON CREATE SET model.entries = $entries
SET model.record = $record
