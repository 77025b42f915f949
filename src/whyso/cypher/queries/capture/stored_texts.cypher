// Which of these memories are stored already, and with what text.
MATCH (memory:Memory)
WHERE memory.id IN $ids
RETURN memory.id AS id, memory.text AS text
