// The turns of a conversation between two places, and the few before them.
CALL () {
  MATCH (memory:Memory)
  WHERE memory.session_id = $session AND memory.position < $first
  RETURN memory ORDER BY memory.session_id DESC, memory.position DESC LIMIT $before
  UNION
  MATCH (memory:Memory)
  WHERE memory.session_id = $session AND $first <= memory.position <= $last
  RETURN memory ORDER BY memory.session_id, memory.position LIMIT $most
}
RETURN memory.id AS id
