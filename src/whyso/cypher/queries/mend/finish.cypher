// Nothing is left to mend in this space.
MATCH (space:Space {space: $space})
SET space.mended = 1, space.unsettled = null, space.unchained = null
