// The latest messages in order, with the facts drawn from them.
MATCH (memory:Memory)
WITH memory ORDER BY memory.recorded_at DESC, memory.arrival DESC LIMIT 20
RETURN memory, [path = (memory)<-[:NEXT|EVIDENCED_BY]-() | path] AS links
