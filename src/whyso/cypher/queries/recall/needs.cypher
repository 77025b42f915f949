// One hop from the situations that a prompt is in, to the facts that bear on them most, the surest first.
RETURN COLLECT {
  UNWIND keys($situations) AS name
  MATCH (:Situation {space: $space, name: name})<-[edge:BEARS_ON]-(fact)
  WHERE fact.status <> 'retracted' AND coalesce(fact.predicate, '') <> 'did'
    AND (fact.project IS NULL OR $project IS NULL OR fact.project = $project)
    AND CASE WHEN fact.valid_to IS NULL THEN fact.status <> 'superseded' ELSE fact.valid_to > datetime($moment) END
  WITH fact.id AS id, fact.kind AS kind, name, edge.weight AS weight, edge.weight * $situations[name] AS need ORDER BY need DESC, name
  WITH id, kind, sum(need) AS need, collect([name, weight])[0] AS best ORDER BY need DESC, id LIMIT $most
  RETURN [id, need] + best + [kind]
} AS needs
