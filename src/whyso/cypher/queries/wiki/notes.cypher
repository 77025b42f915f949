// A space's Markdown notes, each with where it is now and the parts that it holds now.
MATCH (session:Session {space: $space}) WHERE session.source = 'file' AND session.origin =~ '(?i).*\\.(md|markdown)'
RETURN session.origin AS origin, COLLECT {
  MATCH (session)<-[:IN_SESSION]-(part) WHERE part.replaced_at IS NULL
  RETURN [part.id, part.metadata] ORDER BY part.seq
} AS parts ORDER BY origin
