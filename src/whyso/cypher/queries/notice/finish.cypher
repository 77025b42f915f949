// The noticer has read these memories. Those that it found nothing in are not worth a call to the chat model.
// While it is switched off, or a language is, the space is left to be read again.
CALL () {
  MATCH (space:Space {space: $space, mended: 2}) WHERE $is_off
  SET space.mended = 1
}
CALL () {
  MATCH (space:Space {space: $space}) WHERE coalesce(space.languages, []) <> $languages
  SET space.languages = $languages
}
CALL () {
  UNWIND $idle AS id
  MATCH (memory:Memory {id: id})
  SET memory.worth_reading = false
  WITH id, memory MATCH (mark:Pending {target: id, stage: 'model'})
  // The model was allowed to read it, and still may when it looks for patterns.
  SET memory.read_by_model = coalesce(memory.read_by_model, 'whole')
  DELETE mark
}
UNWIND $ids AS id
MATCH (mark:Pending {target: id, stage: 'notice'})
DELETE mark
WITH id MATCH (memory:Memory {id: id})
SET memory.is_live = null
