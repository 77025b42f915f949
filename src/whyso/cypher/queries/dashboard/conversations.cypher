// Each of these memories, with the turn before it and the turn after.
MATCH (memory:Memory) WHERE memory.id IN $ids
WITH memory, [turns IN [[(other)-[:NEXT]->(memory) | other], [(memory)-[:NEXT]->(other) | other]] | head([
  other IN turns WHERE other.status <> 'retracted' | other {
    .id, .role, .speaker, text: left(other.text, $longest) + CASE WHEN size(other.text) > $longest THEN ' …' ELSE '' END
  }
])] AS around
RETURN memory.id AS id, memory.text AS text, memory.role AS role, memory.speaker AS speaker, memory.status AS status,
  memory.source AS source, memory.session AS session, memory.project AS project, toString(memory.at) AS at,
  around[0] AS before, around[1] AS after
