// The items that each job has passed over, since it kept failing on them.
MATCH (cursor:JobCursor)
UNWIND [key IN keys(cursor) WHERE key STARTS WITH $prefix] AS key
UNWIND cursor[key] AS arrival
CALL (cursor, arrival) {
  MATCH (item:Memory {space: cursor.space, arrival: arrival}) RETURN item
  UNION ALL
  MATCH (item:Fact {space: cursor.space, arrival: arrival}) RETURN item
}
RETURN cursor.job AS job, cursor.space AS space, collect(DISTINCT left(item.id, 10))[..5] AS ids ORDER BY job, space LIMIT 10
