// Store a fact that quotes the whole of a memory, unless it is there already.
MATCH (space:Space {space: $space}), (memory:Memory {id: $memory})
WHERE NOT EXISTS { (:Fact {id: $id}) }
SET space.arrivals = space.arrivals + 1, space.facts = space.facts + 1,
    space.terms = space.terms + size(split(memory.terms, ' '))
CREATE (fact:Fact {
  id: $id, space: $space, space_key: memory.space_key, arrival: space.arrivals,
  text: memory.text, terms: memory.terms, status: 'active', standing: $standing,
  authority: $authority, trust: $trust, at: memory.at, recorded_at: memory.recorded_at
})-[:EVIDENCED_BY {quote: memory.text, start: 0, end: size(memory.text)}]->(memory)
CREATE (:Pending {space: $space, target: $id, stage: 'embed', arrival: fact.arrival, due: 0, attempts: 0})
