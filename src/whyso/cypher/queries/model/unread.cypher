// The memories of a space that the chat model has yet to read, by session.
MATCH (memory:Memory)
WHERE memory.space = $space AND memory.arrival > 0 AND memory.worth_reading AND memory.read_by_model IS NULL
  AND memory.status <> 'retracted' AND memory.source <> 'remember'
RETURN memory.session_id AS session, collect(memory.id) AS ids, collect(size(memory.text)) AS sizes
