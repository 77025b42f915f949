// What replaced what, and the words that did it.
MATCH path = (:Memory)<-[:EVIDENCED_BY]-(fact:Fact)-[:SUPERSEDES]->(:Fact)-[:EVIDENCED_BY]->(:Memory)
RETURN path ORDER BY fact.recorded_at DESC LIMIT 25
