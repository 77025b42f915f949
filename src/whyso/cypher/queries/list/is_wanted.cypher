// Part of a statement: whether the fact `item` passes the filters.
($kind IS NULL OR coalesce(item.kind, 'other') = $kind) AND ($project IS NULL OR coalesce(item.project, '') = $project)
AND ($standing IS NULL OR item.standing = $standing)
AND ($statuses IS NULL OR item.status IN $statuses AND item.valid_to IS NULL OR
  // include list/status_now
  IN $statuses OR item.status = 'superseded' AND item.valid_to > datetime($now) AND 'superseded' IN $statuses)
AND NOT ($is_now AND item.status = 'retracted' AND item.state CONTAINS '"withdrawn":true') AND
// include list/has_the_words
