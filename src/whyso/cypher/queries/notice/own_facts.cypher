// Current facts on this speaker's word that a request to forget may mean: the latest, and those with its words.
CALL () {
  MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0
  RETURN fact ORDER BY fact.space DESC, fact.arrival DESC LIMIT $latest
  UNION
  CALL db.index.fulltext.queryNodes('whyso_terms', $search, {limit: 200}) YIELD node
  WITH node AS fact WHERE fact:Fact
  RETURN fact LIMIT 30
  UNION
  MATCH (fact:Fact) WHERE fact.id IN $nearest
  RETURN fact
}
MATCH (claim:Claim {id: fact.claims[0]})
WHERE fact.space = $space AND fact.status IN ['active', 'contested', 'archived'] AND claim.speaker = $speaker
RETURN properties(claim) AS claim
