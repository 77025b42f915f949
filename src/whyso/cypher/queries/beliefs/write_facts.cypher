// Bring facts to their new state, and record each change as an immutable step.
MATCH (space:Space {space: $space})
UNWIND $facts AS new
CALL (space, new) {
  MERGE (fact:Fact {id: new.id})
  ON CREATE SET fact.space = $space, fact.space_key = $space_key, fact.recorded_at = datetime($now), fact.steps = 0,
                fact.arrival = space.arrivals + 1, space.arrivals = space.arrivals + 1, space.facts = space.facts + 1
  WITH fact, coalesce(fact.text <> new.wording.text, fact.text IS NULL) AS is_reworded
  SET fact += new.wording, fact += new.standing, fact.steps = fact.steps + 1,
      fact.valid_from = datetime(new.valid_from), fact.valid_to = datetime(new.valid_to),
      fact.retired_at = CASE WHEN new.is_retired THEN coalesce(fact.retired_at, datetime($now)) END
  CREATE (fact)-[:HAS_STEP]->(step:Receipt {id: 'r_' + randomUUID(), space: $space, number: fact.steps})
  SET step += new.standing, step.at = datetime($now), step.by = $by, step.reason = new.reason,
      step.retired_at = fact.retired_at
  SET fact.idle_since = CASE WHEN new.has_new_evidence THEN datetime($now) ELSE fact.idle_since END
  FOREACH (edge IN [(fact)-[edge:SUPERSEDES]->() WHERE new.reason = 'withdrawn' | edge] | DELETE edge)
  FOREACH (stage IN CASE WHEN is_reworded THEN ['embed', 'link'] WHEN new.has_new_evidence THEN ['link'] ELSE [] END |
    MERGE (mark:Pending {target: fact.id, stage: stage})
    SET mark.space = $space, mark.arrival = 0, mark.due = 0, mark.attempts = 0,
        mark.again = stage = 'link' AND fact.steps > 1)
}
WITH new.id AS id
// include store/lengthen_ids
