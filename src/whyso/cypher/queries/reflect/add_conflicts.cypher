// Conflicts found in reflection are born as candidates, which change no belief.
UNWIND $conflicts AS new
MATCH (later:Fact {id: new.later}), (earlier:Fact {id: new.earlier})
WHERE NOT EXISTS { (later)-[:CONTRADICTS]-(earlier) }
CREATE (later)-[:CONTRADICTS {
  space: $space, state: 'candidate', weight: new.weight, signal: new.signal, found_at: datetime($now)
}]->(earlier)
RETURN count(*) AS added
