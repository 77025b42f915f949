// The ids of one page of a space's facts, each with its place in the order of arrival.
MATCH (item:Fact) WHERE item.space = $space AND item.arrival > $after AND
// include list/is_wanted
WITH item ORDER BY item.space, item.arrival LIMIT $limit
WITH collect([item.id, item.arrival]) AS places
RETURN places, null AS total
