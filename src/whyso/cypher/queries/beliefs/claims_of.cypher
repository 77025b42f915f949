// The claims that quote these memories.
MATCH (memory:Memory)<-[:QUOTES]-(claim:Claim)
WHERE memory.id IN $memories
RETURN properties(claim) AS claim
