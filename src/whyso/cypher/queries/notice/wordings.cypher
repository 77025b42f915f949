// The claim that words each of these facts. Replaced ones count, since forgetting may bring them back.
UNWIND $ids AS id
MATCH (fact:Fact {id: id}) WHERE fact.status <> 'retracted'
MATCH (claim:Claim {id: fact.claims[0]})
RETURN id, properties(claim) AS claim
