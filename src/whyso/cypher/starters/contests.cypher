// Contested beliefs, with the words behind each side.
MATCH path = (:Memory)<-[:EVIDENCED_BY]-(:Fact)-[:CONTRADICTS {state: 'active'}]->(:Fact)-[:EVIDENCED_BY]->(:Memory)
RETURN path LIMIT 25
