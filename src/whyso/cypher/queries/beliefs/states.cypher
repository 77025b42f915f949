// How the facts in these slots stand now, and those in the other slots that rest on these claims.
MATCH (fact:Fact)
WHERE fact.slot IN $slots + $other_slots
WITH fact WHERE fact.slot IN $slots OR any(id IN fact.claims WHERE id IN $claims)
RETURN fact.id AS id, fact.state AS state
