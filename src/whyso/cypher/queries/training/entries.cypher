// Every hand-off entry and procedure, with what its grade follows from.
MATCH (entry:Memory) WHERE entry.space = $space AND entry.entry_type IS NOT NULL
WITH entry ORDER BY entry.arrival
RETURN entry.id AS id, entry.grade AS grade, entry.written_in AS written_in, entry.project AS project,
  entry.holds_secret IS NOT NULL AS holds_secret,
  [name IN [entry.conversation] WHERE name IS NOT NULL]
    + COLLECT { MATCH (entry)-[:RESTS_ON]->(said:Memory) RETURN DISTINCT said.session } AS conversations
