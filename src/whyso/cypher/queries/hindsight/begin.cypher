// Note copies before they are sent, so that one which arrives unacknowledged can still be retracted.
MATCH (space:Space {space: $space})
UNWIND $facts AS id
MATCH (fact:Fact {id: id}) WHERE
  // include hindsight/is_settled
SET space.bank = coalesce(space.bank, 'whyso-' + randomUUID())
MERGE (fact)<-[:COPY_OF {wording: fact.claims[0]}]-(copy:Copy {space: $space, url: $url, bank: space.bank, state: 'sending'})
ON CREATE SET copy.id = randomUUID()
SET copy.sent_at = datetime($now)
RETURN copy.id AS id, copy.bank AS bank, fact.text AS text, fact.project AS project, toString(fact.valid_from) AS since
