// The space was in use on these days, counted from 1970.
MATCH (space:Space {space: $space})
WITH space, coalesce(space.days_in_use, []) AS known
WITH space, known, [day IN $days WHERE NOT day IN known] AS new
FOREACH (_ IN new[..1] |
  SET space.days_in_use = COLLECT { UNWIND known + new AS day RETURN day ORDER BY day }[-$kept..])
RETURN space.days_in_use AS days
