// A thought has gone out in a digest, or a loop in a brief. Such a loop is kept, so that it is never opened again.
MATCH (thought:Thought {id: $id})
SET thought.shared_at = datetime($now), thought.expires_at = CASE WHEN NOT $is_kept THEN thought.expires_at END
