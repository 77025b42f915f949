// The ledger's counts, day by day.
MATCH (day:LedgerDay {space: $space}) WHERE day.day IS NOT NULL
RETURN toString(day.day) AS day, day {.recalls, .given, .answered, .used, .corrected, .missed, .tokens} AS counts ORDER BY day
