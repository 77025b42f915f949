// Part of a statement: the status of the fact `item` at $now, which may have passed its end or not reached it.
CASE
  WHEN item.status = 'retracted' OR item.valid_to IS NULL THEN item.status
  WHEN item.valid_to > datetime($now) THEN CASE item.status WHEN 'superseded' THEN 'active' ELSE item.status END
  WHEN item.kind = 'plan' AND item.status <> 'superseded' THEN 'archived'
  ELSE 'superseded'
END
