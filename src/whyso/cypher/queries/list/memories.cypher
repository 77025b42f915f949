// One page of a space's memories, in order of arrival.
MATCH (item:Memory) WHERE item.space = $space AND item.arrival > $after
  AND ($session IS NULL OR item.session = $session) AND ($role IS NULL OR item.role = $role) AND
// include list/has_the_words
WITH item ORDER BY item.space, item.arrival LIMIT $limit
// include list/as_memory
