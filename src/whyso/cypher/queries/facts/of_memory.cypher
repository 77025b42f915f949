// The facts that quote a memory.
MATCH (:Memory {id: $id})<-[:EVIDENCED_BY]-(fact:Fact)
RETURN DISTINCT fact.id AS id
