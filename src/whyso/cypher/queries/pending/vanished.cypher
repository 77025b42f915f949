// Which of these memories and facts are not in the graph.
UNWIND $ids AS id
WITH id WHERE NOT EXISTS { (:Memory {id: id}) } AND NOT EXISTS { (:Fact {id: id}) }
RETURN id
