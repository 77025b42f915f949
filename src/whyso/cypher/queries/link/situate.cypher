// Join facts to the situations that they bear on. A space has all of those or none, so that one says nothing of what was erased.
CALL () {
  UNWIND $names AS name
  MERGE (:Situation {space: $space, name: name})
}
UNWIND $facts AS new
MATCH (fact:Fact {id: new.id})
FOREACH (old IN [(fact)-[edge:BEARS_ON]->() | edge] | DELETE old)
WITH fact, new UNWIND keys(new.weights) AS name
MATCH (situation:Situation {space: $space, name: name})
CREATE (fact)-[:BEARS_ON {weight: new.weights[name]}]->(situation)
