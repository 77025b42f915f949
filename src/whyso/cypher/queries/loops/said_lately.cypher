// Those of these memories that the user has said lately.
MATCH (memory:Memory) WHERE memory.id IN $ids AND memory.at > datetime($since) AND
  // include loops/is_the_users
RETURN memory.id AS id, memory.text AS text, toString(memory.at) AS at ORDER BY memory.arrival
