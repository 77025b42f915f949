// Of each kind, the facts that a person said of themselves or of this project, and that hold at this moment.
// What is pinned, was used or was repeated comes first, and then what is new.
MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0
  AND fact.status <> 'retracted'
  AND (fact.project IS NULL OR fact.project = $project)
  AND (fact.valid_from IS NULL OR fact.valid_from <= datetime($moment))
  AND CASE WHEN fact.valid_to IS NULL THEN fact.status <> 'superseded' ELSE fact.valid_to > datetime($moment) END
  AND (fact.standing = 'permanent' OR coalesce(fact.predicate, '') <> 'did' AND (
    (fact.authority IN ['owner', 'user'] AND fact.kind <> 'other')
    OR (fact.standing <> 'provisional' AND fact.subject = 'User')
  ) AND EXISTS { (fact)-[:EVIDENCED_BY]->(said) WHERE said.role <> 'user' OR toLower(coalesce(said.speaker, 'user')) = 'user' })
WITH fact ORDER BY fact.standing = 'permanent' DESC, coalesce(fact.place_by_use, 0) DESC, fact.witnesses DESC, fact.project IS NULL,
  fact.valid_from IS NULL, fact.valid_from DESC, fact.id
WITH coalesce(fact.kind, 'other') AS kind, collect(fact.id)[..$most] AS ids
UNWIND ids AS id
RETURN id
