// How many edges of a space can fade, how many are overdue, and what has been invalidated or shown lately.
MATCH (space:Space {space: $space})
RETURN CASE WHEN space.invalidated_on = $today THEN space.invalidated_that_day ELSE 0 END AS taken_today,
       coalesce(space.edge_shown_at >= datetime($cutoff), false) AS is_any_shown,
       COUNT { MATCH ()-[edge:RELATED]->() WHERE edge.space = $space AND edge.idle_since IS NOT NULL } AS active,
       COUNT { MATCH ()-[edge:RELATED]->() WHERE edge.space = $space AND edge.idle_since < datetime($cutoff) } AS overdue
