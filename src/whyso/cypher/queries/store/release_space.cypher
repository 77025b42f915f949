// End a hold. A row if it had not been dropped.
MATCH (space:Space {space: $space, hold: $hold})
REMOVE space.hold, space.held_until
RETURN true AS has_held
