// What is believed now, by project and else by kind, each with its pinned and its latest few.
MATCH (item:Fact) WHERE item.space = $space AND item.arrival > 0 AND
// include list/status_now
IN ['active', 'contested']
WITH item ORDER BY item.space DESC, item.arrival DESC
WITH item.project AS project, CASE WHEN item.project IS NULL THEN coalesce(item.kind, 'other') END AS kind,
  collect(item.id) AS ids, collect(CASE WHEN item.standing = 'permanent' THEN item.id END) AS pinned
WITH project, kind, size(ids) AS count, ids[..$each] AS latest, pinned[..$each] AS pinned
RETURN project, kind, count, (pinned + [id IN latest WHERE NOT id IN pinned])[..$each] AS ids,
  COLLECT { UNWIND latest AS id MATCH (fact:Fact {id: id}) RETURN [fact.arrival, id] } AS latest
ORDER BY project IS NOT NULL, count DESC
