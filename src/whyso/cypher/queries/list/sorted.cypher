// The ids of one page of a space's facts, each with its place in $order; and how many there are in all.
MATCH (item:Fact) WHERE item.space = $space AND item.arrival > 0 AND
// include list/is_wanted
WITH collect(item) AS items
WITH size(items) AS total, COLLECT {
  UNWIND items AS item
  WITH item, coalesce(item.valid_from, item.recorded_at).epochSeconds AS since
  RETURN item.id ORDER BY
    CASE $order WHEN 'trust' THEN -item.trust WHEN 'repeated' THEN -item.witnesses WHEN 'oldest' THEN since ELSE 0 END,
    since DESC, item.arrival DESC
  SKIP $after LIMIT $limit
} AS ids
RETURN [place IN range(0, size(ids) - 1) | [ids[place], $after + place + 1]] AS places, total
