// How items have served this need so far.
MATCH (:Need {id: $need})-[edge:SERVED_BY]->(item)
RETURN item.id AS id, edge.uses AS uses, edge.passes AS passes, edge.ignored AS ignored
