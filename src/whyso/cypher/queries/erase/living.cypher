// Which of these memories, facts and claims exist.
RETURN [id IN $ids WHERE EXISTS { (:Claim {id: id}) } OR EXISTS { (:Memory {id: id}) } OR EXISTS { (:Fact {id: id}) }] AS ids
