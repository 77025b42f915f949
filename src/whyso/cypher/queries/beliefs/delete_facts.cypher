// Remove facts whose evidence was erased, with their steps, and ask for their vectors to go too.
MATCH (space:Space {space: $space})
UNWIND $ids AS id
MATCH (fact:Fact {id: id})
CALL (space, fact) {
  SET space.facts = space.facts - 1
  MERGE (mark:Pending {target: fact.id, stage: 'unembed'})
  SET mark.space = $space, mark.arrival = 0, mark.due = 0, mark.attempts = 0
  FOREACH (step IN [(fact)-[:HAS_STEP]->(step) | step] | DETACH DELETE step)
  DETACH DELETE fact
}
