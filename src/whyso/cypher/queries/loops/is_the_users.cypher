// Part of a statement: whether `memory` is a message of the user's own that stands.
(memory.role = 'user' AND toLower(coalesce(memory.speaker, 'user')) = 'user' AND memory.status = 'active'
  AND memory.derived IS NULL AND memory.entry_type IS NULL)
