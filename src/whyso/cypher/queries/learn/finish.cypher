// Cancel the reinforcement that is owed to edges whose line a reply has ignored. Reorder the profile, once a day at most.
CALL () {
  MATCH (entry:LedgerEntry) WHERE entry.id IN $entries AND entry.state = 'open'
    AND none(item IN entry.brought WHERE item IN $used)
  SET entry.state = 'ignored'
}
MATCH (space:Space {space: $space}) WHERE coalesce(space.ranked_on, 0) < $day
MATCH (fact:Fact) WHERE fact.space = $space AND fact.arrival > 0 AND fact.times_used <> coalesce(fact.place_by_use, 0)
SET fact.place_by_use = fact.times_used, space.ranked_on = $day
