// The links that recall has used most.
MATCH path = ()-[edge:RELATED {state: 'active'}]->()
RETURN path ORDER BY coalesce(edge.times_shown, 0) DESC, edge.weight DESC LIMIT 40
