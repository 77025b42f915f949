// A model's match of two names. It merges nothing.
UNWIND $pairs AS pair
MATCH (first:Entity {id: pair[0]}), (second:Entity {id: pair[1]})
MERGE (first)-[:MAYBE_SAME_AS]-(second)
