// Every copy, the latest first.
MATCH (copy:Copy {space: $space})
OPTIONAL MATCH (copy)-[:COPY_OF]->(original)
WITH copy, original ORDER BY copy.sent_at DESC, copy.id
RETURN copy.id AS document, original.id AS fact, original.text AS text, toString(copy.sent_at) AS sent_at,
  toString(copy.retracted_at) AS retracted_at, CASE WHEN copy.state = 'retracted' OR
  // include hindsight/is_wanted
  THEN copy.state ELSE 'to_retract' END AS state
