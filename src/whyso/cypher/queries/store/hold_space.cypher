// Keep a space's writers waiting for some seconds, but for those that only add memories.
MATCH (space:Space {space: $space})
SET space.written_at = space.written_at
WITH space WHERE NOT $is_renewal OR space.hold = $hold
SET space.hold = $hold, space.held_until = timestamp() + 1000 * $seconds
