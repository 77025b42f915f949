// The register, with the entries that each model was trained on, and whether any has been erased or forgotten.
MATCH (model:TunedModel {space: $space})
WITH model, [(model)-[:TRAINED_ON]->(entry) | entry] AS entries
RETURN model.record AS record, [entry IN entries | entry.id] AS entries, size(entries) < model.entries AS knows_erased,
  any(entry IN entries WHERE entry.status = 'retracted') AS knows_forgotten
