// Keep what the model proposed, since it would word it differently on a retry.
UNWIND $marks AS saved
MATCH (mark:Pending {target: saved.id, stage: 'model'})
WHERE all(id IN $timeline WHERE EXISTS { (:Memory {id: id}) })
SET mark.proposals = saved.proposals
