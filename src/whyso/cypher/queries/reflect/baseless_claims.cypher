// The slots of these facts, and any of their claims whose memory has been deleted or retracted outside whyso.
UNWIND $ids AS id
MATCH (fact:Fact {id: id})
RETURN fact.slot AS slot, COLLECT {
  MATCH (claim:Claim) WHERE claim.id IN fact.claims AND NOT EXISTS { (claim)-[:QUOTES]->(:Memory) }
  RETURN claim.id
} AS deleted, COLLECT {
  MATCH (claim:Claim)-[:QUOTES]->(:Memory {status: 'retracted'}) WHERE claim.id IN fact.claims AND claim.retracted_as IS NULL
  RETURN {id: claim.id, retracted_as: fact.id}
} AS retracted
