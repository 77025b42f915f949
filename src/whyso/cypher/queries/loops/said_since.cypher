// What the user has said since a time, the latest first, with any question of the assistant's that each follows.
MATCH (memory:Memory) WHERE memory.space = $space AND memory.at >= datetime($since)
WITH memory ORDER BY memory.space DESC, memory.at DESC
WHERE
  // include loops/is_the_users
WITH memory LIMIT $most
RETURN memory.id AS id, toString(memory.at) AS at, left(memory.terms, $chars) AS terms,
  head([(before)-[:NEXT]->(memory) WHERE before.role = 'assistant' AND before.text CONTAINS '?' | before.terms]) AS asked
