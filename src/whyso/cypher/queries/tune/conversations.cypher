// How each conversation has gone since a test began: 1 for a recall that was used, and -1 for a miss or a correction.
MATCH (recall:Recall {space: $space}) WHERE recall.state IN ['answered', 'closed'] AND recall.is_answered
  AND recall.at >= datetime($since)
RETURN recall.session AS session, coalesce(recall.tested = $token, false) AS has_the_change,
  avg(CASE WHEN size(recall.missed + recall.corrected) > 0 THEN -1.0 ELSE sign(size(recall.used)) END) AS score
