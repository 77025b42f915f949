// The situations that a plan bears on most.
MATCH (:Fact {id: $id})-[edge:BEARS_ON]->(situation) WHERE edge.weight >= $least
RETURN situation.name AS name ORDER BY edge.weight DESC, name LIMIT $most
