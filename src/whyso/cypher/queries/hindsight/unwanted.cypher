// Copies of facts that have been forgotten, replaced, contested, reworded or erased.
MATCH (copy:Copy {space: $space}) WHERE copy.state <> 'retracted' AND NOT
  // include hindsight/is_wanted
RETURN copy.id AS id, copy.bank AS bank, copy.url AS url,
  copy.state = 'sending' AND copy.sent_at > datetime($now) - duration('PT1H') AS may_yet_arrive
ORDER BY copy.sent_at
