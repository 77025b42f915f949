// What is believed now, by project and else by kind, each with its first few; and the latest to arrive.
MATCH (item:Fact) WHERE item.space = $space AND item.arrival > 0 AND
// include list/status_now
IN ['active', 'contested']
WITH item ORDER BY item.space DESC, item.arrival DESC
WITH collect(item) AS items
RETURN size(items) AS total, [item IN items[..$each] | item.id] AS latest, COLLECT {
  UNWIND items AS item
  WITH item.project AS project, CASE WHEN item.project IS NULL THEN coalesce(item.kind, 'other') END AS kind,
    collect(item) AS own
  WITH project, kind, own ORDER BY project IS NOT NULL, size(own) DESC LIMIT $most
  RETURN {project: project, kind: kind, count: size(own), ids: COLLECT {
    UNWIND own AS item
    RETURN item.id ORDER BY item.standing = 'permanent' DESC, coalesce(item.valid_from, item.recorded_at) DESC LIMIT $each
  }}
} AS groups
