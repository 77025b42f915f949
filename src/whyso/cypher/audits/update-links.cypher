// Messages that a later one seems to outdate, newest first.
WITH null AS only_space
MATCH (later:Memory)-[:RELATED {tier: 'update', state: 'active'}]->(earlier:Memory)
WHERE only_space IS NULL OR later.space = only_space
RETURN later.space AS space, left(earlier.id, 8) AS memory, left(earlier.text, 80) AS said,
       left(later.id, 8) AS update, left(later.text, 80) AS later_said
ORDER BY space, later.arrival DESC
