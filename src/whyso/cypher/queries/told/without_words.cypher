// Part of a statement: `recall` loses the wording of its lines, and the ids of what is gone.
SET recall.told_texts = null, recall.told_ids = [ids IN recall.told_ids | CASE
  WHEN all(id IN split(ids, ' ') WHERE EXISTS { (:Memory {id: id}) } OR EXISTS { (:Fact {id: id}) }) THEN ids ELSE ''
END]
