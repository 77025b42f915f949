// Add to the roll-ups of outcomes: one for each day, and one on each edge.
CALL () {
  UNWIND $days AS new
  MERGE (day:LedgerDay {space: $space, day: date(new.day)})
  FOREACH (outcome IN keys(new.counts) | SET day[outcome] = coalesce(day[outcome], 0) + new.counts[outcome])
}
UNWIND $edges AS met
MATCH (:Memory|Fact {id: met.first})-[edge:RELATED {tier: met.tier}]-(other)
WHERE other.id = met.second
FOREACH (outcome IN keys(met.counts) |
  SET edge['times_' + outcome] = coalesce(edge['times_' + outcome], 0) + met.counts[outcome])
