// Which of these texts reached their place under another id, and which were erased there. No session means a statement.
UNWIND $memories AS new
WITH new, EXISTS {
  MATCH (memory:Memory {wording: new.wording})
  WHERE memory.role = new.role AND memory.source_id STARTS WITH new.live_ids
    AND NOT coalesce(memory.source_id STARTS WITH new.own_ids, false)
    AND coalesce(memory.session_id = new.session_id, memory.source = 'remember')
} AS is_stored, EXISTS {
  MATCH (tombstone:Tombstone)
  WHERE tombstone.wording IN new.wordings AND coalesce(tombstone.session_id IN new.session_ids, true)
} AS is_erased
RETURN new.place AS place, is_stored, is_erased
