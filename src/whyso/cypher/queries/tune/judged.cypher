// The latest recall of each need whose answer is known: what was used and not corrected, and what was missed.
MATCH (recall:Recall {space: $space}) WHERE recall.state IN ['answered', 'closed']
WITH recall, [item IN recall.used WHERE NOT item IN recall.corrected] + recall.missed AS wanted
WHERE size(wanted) > 0
WITH recall, wanted ORDER BY recall.at DESC
WITH recall.need AS need, head(collect(recall {.text, .project, at: toString(recall.at), wanted})) AS latest
RETURN need, latest ORDER BY latest.at DESC LIMIT $limit
