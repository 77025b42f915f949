// What the model has yet to read: everywhere, in $space, or among $ids.
MATCH (mark:Pending)
WHERE mark.stage = 'model' AND mark.due IS NOT NULL
  AND ($space IS NULL OR mark.space = $space) AND ($ids IS NULL OR mark.target IN $ids)
RETURN count(mark) AS waiting, count(CASE WHEN mark.parked THEN 1 END) AS parked,
       count(CASE WHEN mark.attempts = 0 THEN 1 END) AS untried, coalesce(max(mark.attempts), 0) AS attempts,
       max(mark.error) AS error
