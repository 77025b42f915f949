// Nothing is left to mend in this space. At level 2 the noticer has been given all of it.
MATCH (space:Space {space: $space})
SET space.mended = $level, space.languages = $languages, space.unsettled = null, space.unchained = null
