// Invariant: Two facts that exclude each other are never true at once, unless they have been set against each other.
WITH null AS only_space
CALL (only_space) {
  MATCH (new:Fact)-[:SUPERSEDES]->(old:Fact)
  WHERE (only_space IS NULL OR new.space = only_space) AND NOT EXISTS { (new)-[:CONTRADICTS]-(old) }
  // A belief that is already held can replace another when it is said again.
  WITH new, old, reduce(latest = new.valid_from, at IN COLLECT {
    MATCH (claim:Claim) WHERE claim.id IN new.claims[1..] RETURN datetime(coalesce(claim.valid_from, claim.said_at))
  } | CASE WHEN at > latest THEN at ELSE latest END) AS replaced_at
  WHERE new.valid_from IS NOT NULL
    AND (old.valid_to IS NULL OR (old.valid_to > replaced_at AND coalesce(old.valid_from < old.valid_to, true)))
  RETURN old AS one, new AS other, 'it outlasts the start of its successor' AS fault
  UNION
  MATCH (fact:Fact {status: 'active'})
  WHERE (only_space IS NULL OR fact.space = only_space) AND fact.valid_to IS NULL
  MATCH (claim:Claim {id: fact.claims[0]})
  WHERE claim.cardinality <> 'many' AND NOT claim.negated AND coalesce(claim.family, '') <> 'open'
  WITH fact.slot AS slot, claim.family AS family, collect({fact: fact, terms: split(claim.value_key, ' ')}) AS held
  UNWIND held AS first
  UNWIND held AS second
  WITH first.fact AS one, second.fact AS other
  WHERE one.id < other.id AND NOT all(term IN first.terms WHERE term IN second.terms + '')
    AND NOT all(term IN second.terms WHERE term IN first.terms + '')
  WITH one, other WHERE NOT EXISTS { (one)-[:CONTRADICTS]-(other) }
  RETURN one, other, 'two current values of one thing' AS fault
  UNION
  MATCH (fact:Fact)
  WHERE (only_space IS NULL OR fact.space = only_space) AND fact.valid_to < fact.valid_from
  RETURN fact AS one, fact AS other, 'it ends before it begins' AS fault
}
RETURN one.space AS space, one.id AS fact, one.text AS says, other.id AS other, other.text AS other_says, fault
