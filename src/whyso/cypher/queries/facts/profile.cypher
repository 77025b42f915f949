// Of each kind, the facts that a person said of themselves or of this project, and that hold at this moment.
// What is pinned, was used or was repeated comes first, then what was said in this project or likewise in none, and then what is new.
// A fact about health matters wherever it was said.
MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0
  AND fact.status <> 'retracted'
  AND (fact.project IS NULL OR fact.project = $project)
  AND (fact.valid_from IS NULL OR fact.valid_from <= datetime($moment))
  AND CASE WHEN fact.valid_to IS NULL THEN fact.status <> 'superseded' ELSE fact.valid_to > datetime($moment) END
  AND (fact.standing = 'permanent' OR coalesce(fact.predicate, '') <> 'did' AND (
    (fact.authority IN ['owner', 'user'] AND fact.kind <> 'other')
    OR (fact.standing <> 'provisional' AND fact.subject = 'User')
  ))
// Only the keys are sorted, and only the first few of a kind are checked for who said them.
WITH fact.id AS id, coalesce(fact.kind, 'other') AS kind, fact.standing = 'permanent' AS is_pinned,
  coalesce(fact.place_by_use, 0) AS use, fact.witnesses AS witnesses, fact.project IS NULL AS is_general,
  fact.valid_from.epochMillis AS since,
  coalesce(fact.kind = 'health', false)
    OR EXISTS { (fact)-[:EVIDENCED_BY]->(said) WHERE coalesce(said.project, '') = coalesce($project, '') } AS is_of_here
WITH id, kind ORDER BY is_pinned DESC, use DESC, witnesses DESC, is_general, is_of_here DESC, since IS NULL, since DESC, id
WITH kind, collect(id) AS ids
CALL (ids) {
  UNWIND ids AS id
  MATCH (fact:Fact {id: id})
  WHERE fact.standing = 'permanent'
    OR EXISTS { (fact)-[:EVIDENCED_BY]->(said) WHERE said.role <> 'user' OR toLower(coalesce(said.speaker, 'user')) = 'user' }
  RETURN id LIMIT $most
}
RETURN id
