// The memories that await the owner's word: edits found in wiki pages, and those that hold a secret.
CALL () {
  MATCH (memory:Memory {space: $space, is_unapproved: true}) RETURN memory, 'edit' AS kind
  UNION ALL
  MATCH (memory:Memory {space: $space, holds_secret: true}) RETURN memory, 'secret' AS kind
}
RETURN kind, memory.id AS id, memory.text AS text, memory.session AS `where`, memory.status <> 'retracted' AS is_in_force
ORDER BY memory.arrival
