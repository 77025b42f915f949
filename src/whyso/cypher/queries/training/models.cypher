// The register, and whether anything that a model was trained on is gone, or has been forgotten.
MATCH (model:TunedModel {space: $space}), (space:Space {space: $space})
RETURN model.record AS record, model.entries AS entries,
  space.restoring IS NULL AND any(id IN model.entries WHERE NOT EXISTS { (:Memory {id: id}) }) AS knows_erased,
  EXISTS {
    MATCH (entry:Memory)-[:RESTS_ON*0..1]->(source) WHERE entry.id IN model.entries AND source.status = 'retracted'
  } AS knows_forgotten
