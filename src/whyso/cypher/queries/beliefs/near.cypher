// The claims that could repeat, deny or replace one of these values, or be denied or replaced by it.
// A slot is read once for all its values, and only a claim that shares a term with one is held against each.
UNWIND $slots AS slot
MATCH (claim:Claim {slot: slot.id})
WITH slot, claim, [term IN split(claim.value_key, ' ') WHERE term <> ''] AS terms
WHERE CASE
  WHEN claim.cardinality <> 'many' OR claim.fact IN $facts THEN true
  WHEN slot.means_any OR terms = [] OR claim.replaces IS NOT NULL OR any(term IN terms WHERE term IN $terms)
  THEN any(value IN slot.values WHERE
    any(part IN [value.terms, value.replaces] WHERE all(term IN part WHERE term IN terms))
    OR any(part IN [terms, split(claim.replaces, ' ')] WHERE all(term IN part WHERE term IN value.terms))
  )
  ELSE false
END
// include beliefs/as_settled
