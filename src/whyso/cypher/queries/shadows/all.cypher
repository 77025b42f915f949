// What ran in shadow. For a lane, also how the recall that it followed was judged.
MATCH (shadow:Shadow {space: $space})
RETURN shadow.name AS name, shadow.counts AS counts, shadow.would AS would, shadow.dropped AS dropped,
  [id IN shadow.would WHERE shadow.session IS NULL
    AND EXISTS { MATCH (item:Memory|Fact {id: id}) WHERE item.idle_since > shadow.at }] AS needed_since,
  head(COLLECT {
    MATCH (recall:Recall {space: $space, session: shadow.session})
    WHERE recall.state IN ['asked', 'answered', 'closed'] AND recall.at <= shadow.at
    RETURN recall {.used, .missed} ORDER BY recall.at DESC LIMIT 1
  }) AS judged
