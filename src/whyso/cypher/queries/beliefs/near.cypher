// The claims that could repeat, deny or replace one of these values, or be denied or replaced by it.
UNWIND $values AS value
MATCH (claim:Claim {slot: value.slot})
WITH value, claim, [term IN split(claim.value_key, ' ') WHERE term <> ''] AS terms
WHERE claim.cardinality <> 'many' OR claim.fact = value.fact
  OR any(part IN [value.terms, value.replaces] WHERE all(term IN part WHERE term IN terms))
  OR any(part IN [terms, split(claim.replaces, ' ')] WHERE all(term IN part WHERE term IN value.terms))
WITH DISTINCT claim
// include beliefs/as_settled
