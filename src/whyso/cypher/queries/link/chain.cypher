// Put each memory in its session's NEXT chain, also when it arrived out of order.
UNWIND $ids AS id
MATCH (memory:Memory {id: id})
CALL (memory) {
  OPTIONAL CALL (memory) {
    MATCH (other:Memory)
    WHERE other.session_id = memory.session_id AND other.position < memory.position
    RETURN other AS before ORDER BY other.session_id DESC, other.position DESC LIMIT 1
  }
  OPTIONAL CALL (memory) {
    MATCH (other:Memory)
    WHERE other.session_id = memory.session_id AND other.position > memory.position
    RETURN other AS after ORDER BY other.session_id, other.position LIMIT 1
  }
  UNWIND [[before, memory], [memory, after]] AS pair
  WITH pair[0] AS first, pair[1] AS second
  WHERE first IS NOT NULL AND second IS NOT NULL
  OPTIONAL MATCH (first)-[skipping:NEXT]->(other) WHERE other <> second
  DELETE skipping
  MERGE (first)-[:NEXT]->(second)
}
