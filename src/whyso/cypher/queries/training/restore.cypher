// Models from an archive. What the register knows of one already is newer.
UNWIND $models AS saved
MERGE (model:TunedModel {space: saved.space, id: saved.id})
ON CREATE SET model = saved
