// Memories and facts whose id starts like this. Two are enough to know that it is ambiguous.
MATCH (item:Memory|Fact)
WHERE item.id STARTS WITH $prefix AND item.space = $space
RETURN item.id AS id LIMIT 2
