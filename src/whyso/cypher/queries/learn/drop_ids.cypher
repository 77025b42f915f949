// Ids are hashes of words, so those of erased items must not stay in other recalls, or on a procedure's prompts.
CALL () {
  MATCH (recall:Recall {space: $space}) WHERE recall.state IS NOT NULL
  WITH recall, [id IN recall.lines + coalesce(recall.used + recall.missed, [])
    WHERE NOT EXISTS { (:Memory {id: id}) } AND NOT EXISTS { (:Fact {id: id}) }] AS gone
  WHERE size(gone) > 0
  SET recall.lines = [id IN recall.lines WHERE NOT id IN gone], recall.used = [id IN recall.used WHERE NOT id IN gone],
    recall.missed = [id IN recall.missed WHERE NOT id IN gone], recall.corrected = [id IN recall.corrected WHERE NOT id IN gone]
}
MATCH (:Memory {space: $space, has_steps: true})<-[:NEXT*1..4]-(prompt)
WHERE prompt.procedure IS NOT NULL AND NOT EXISTS { (:Memory {id: prompt.procedure}) }
REMOVE prompt.procedure
