// Write an override or a proposal. Its knob, value and state stand beside the record, to be queried.
MERGE (tuning:Tuning {id: $id})
ON CREATE SET tuning.space = $space, tuning.created_at = datetime($now)
SET tuning += $fields
