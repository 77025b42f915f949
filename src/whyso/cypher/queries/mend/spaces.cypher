// Spaces from earlier releases, and those that a restore has left erased things out of.
MATCH (space:Space)
WHERE space.space IS NOT NULL AND space.arrivals IS NOT NULL
  AND NOT coalesce(space.restoring, false) AND (coalesce(space.mended, 0) < $level OR space.unsettled IS NOT NULL)
RETURN space.space AS name, space.mended IS NULL AS is_early, coalesce(space.mended, 0) < 2 AS is_unnoticed,
       coalesce(space.unsettled, []) AS unsettled, coalesce(space.unchained, []) AS unchained
