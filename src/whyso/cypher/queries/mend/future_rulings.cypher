// The owner's ruling is dated after all that it rules on, so a future date has put some in the future too.
MATCH (ruling:Claim {space: $space, overrides: true})
WHERE datetime(ruling.said_at) > datetime($now) + duration({seconds: $leeway})
CALL (ruling) {
  MATCH (claim:Claim)-[:QUOTES]->(memory) WHERE claim.id IN ruling.contradicts + ruling.id
  RETURN max(memory.recorded_at) + duration({seconds: 1}) AS at
}
SET ruling.said_at = toString(at)
RETURN DISTINCT ruling.slot AS slot
