// The claim that words each of these facts. Replaced ones count, since forgetting may bring them back.
UNWIND $ids AS id
MATCH (fact:Fact {id: id}) WHERE fact.status <> 'retracted'
// include facts/as_said
WITH id, claim, memory, CASE WHEN claim.start > $around THEN claim.start - $around ELSE 0 END AS start
RETURN id, properties(claim) AS claim, substring(memory.text, start, claim.end + $around - start) AS among
