// The items that a stage keeps failing on, by stage.
MATCH (mark:Pending) WHERE mark.stage IN $stages AND mark.due > $now AND mark.is_parked
RETURN mark.stage AS stage, count(*) AS items, collect(left(mark.target, 10))[..3] AS ids, max(mark.error) AS error
