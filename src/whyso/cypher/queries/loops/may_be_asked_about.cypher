// Part of a statement: whether `fact` is in the user's own words, which have had no loop.
(fact.authority IN ['owner', 'user']
  AND EXISTS { (fact)-[:EVIDENCED_BY]->(said) WHERE said.role = 'user' AND toLower(coalesce(said.speaker, 'user')) = 'user' }
  AND NOT EXISTS { (fact)-[:EVIDENCED_BY]->()<-[:RESTS_ON]-(loop:Thought) WHERE loop.kind IN $kinds })
