// One page of a space's memories, the last to arrive first.
MATCH (item:Memory) WHERE item.space = $space AND item.arrival < $before
  AND ($session IS NULL OR item.session = $session) AND ($role IS NULL OR item.role = $role) AND
// include list/has_the_words
WITH item ORDER BY item.space DESC, item.arrival DESC LIMIT $limit
// include list/as_memory
