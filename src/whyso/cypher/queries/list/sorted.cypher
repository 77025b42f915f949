// The ids of one page of a space's facts, each with its place in $order; and how many there are in all.
// Only the keys are sorted, since the nodes themselves would not fit in a transaction's memory.
MATCH (item:Fact) WHERE item.space = $space AND item.arrival > 0 AND
// include list/is_wanted
WITH item.id AS id, item.arrival AS arrival, coalesce(item.valid_from, item.recorded_at).epochSeconds AS since,
  CASE $order WHEN 'trust' THEN item.trust WHEN 'repeated' THEN item.witnesses ELSE 0 END AS merit
WITH id ORDER BY merit DESC, CASE $order WHEN 'oldest' THEN since ELSE -since END, arrival DESC
WITH collect(id) AS ids
WITH size(ids) AS total, ids[$after..$after + $limit] AS ids
RETURN [place IN range(0, size(ids) - 1) | [ids[place], $after + place + 1]] AS places, total
