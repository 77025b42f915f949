// A stage has finished with these.
UNWIND $ids AS id
MATCH (mark:Pending {target: id, stage: $stage})
DELETE mark
