// What a new memory would change: the space's counters, and its sessions.
MATCH (space:Space {space: $space})
RETURN properties(space) AS space, COLLECT {
  MATCH (session:Session) WHERE session.space = $space RETURN [session.id, session.next_seq]
} AS sessions
