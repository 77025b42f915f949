// The next turns of one conversation: a full batch, or whatever has waited long enough. The rules go first.
MATCH (mark:Pending)
WHERE mark.stage = 'model' AND mark.due IS NOT NULL AND NOT mark.parked AND (mark.attempts = 0 OR mark.due <= $now)
WITH mark ORDER BY mark.position
WITH mark.session AS session, collect(mark) AS marks, min(mark.due) AS due
WHERE due <= $now OR size(marks) >= $batch
WITH session, due, marks[..CASE WHEN marks[0].whole THEN $whole_batch ELSE $batch END] AS marks
WHERE none(mark IN marks WHERE EXISTS { (:Pending {target: mark.target, stage: 'extract'}) }
                            OR EXISTS { (:Pending {target: mark.target, stage: 'notice'}) })
WITH session, marks ORDER BY due LIMIT 1
UNWIND marks AS mark
MATCH (memory:Memory {id: mark.target})
RETURN memory.id AS id, memory.space AS space, mark.whole AS whole, mark.proposals AS proposals,
       size(memory.text) AS chars, mark.attempts AS attempts,
       COUNT { MATCH (same:Memory {wording: memory.wording}) RETURN same LIMIT 3 } AS repeats
ORDER BY memory.position
