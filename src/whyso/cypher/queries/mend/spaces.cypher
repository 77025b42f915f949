// Spaces from earlier releases, those unread in a language, and those that a restore has left erased things out of.
MATCH (space:Space)
WITH space, any(language IN $languages WHERE NOT language IN coalesce(space.languages, [])) AS is_unread
WHERE space.space IS NOT NULL AND space.arrivals IS NOT NULL
  AND NOT coalesce(space.restoring, false)
  AND (coalesce(space.mended, 0) < $level OR is_unread OR space.unsettled IS NOT NULL)
RETURN space.space AS name, space.mended IS NULL AS is_early,
       is_unread OR coalesce(space.mended, 0) < 2 AS is_unnoticed,
       coalesce(space.unsettled, []) AS unsettled, coalesce(space.unchained, []) AS unchained
