// Memories and facts that still stand, with where and when each was first said.
MATCH (item:Memory|Fact) WHERE item.id IN $ids AND item.space = $space AND item.status <> 'retracted'
WITH item, CASE WHEN item:Fact THEN [(item)-[:EVIDENCED_BY]->(said) | said] ELSE [item] END AS sayings
RETURN item.id AS id, item.text AS text, item.status = 'superseded' AS is_outdated,
  toString(head(COLLECT { UNWIND sayings AS said RETURN said.at ORDER BY said.at LIMIT 1 })) AS at,
  all(said IN sayings WHERE said.role = 'assistant') AS is_the_assistants,
  [said IN sayings WHERE said.role <> 'assistant' | [said.session, said.recorded_at.epochMillis]] AS said_in
