// The facts in these slots that have replaced another or been replaced.
MATCH (fact:Fact)
WHERE fact.slot IN $slots AND EXISTS { (fact)-[:SUPERSEDES]-() }
RETURN fact.id AS id
