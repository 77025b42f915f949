// What an import added to each space, and what it turned into history in documents that nothing has changed since.
MATCH (memory:Memory)-[:IN_SESSION]->(session) WHERE $import_id IN [memory.import_id, memory.replaced_by_import]
WITH memory, session, coalesce(memory.import_id = $import_id, false) AS is_added ORDER BY memory.arrival
RETURN memory.space AS space,
  collect(CASE WHEN is_added THEN memory.id END) AS added,
  collect(CASE WHEN is_added THEN left(memory.text, 100) END)[..$examples] AS examples,
  collect(CASE WHEN NOT is_added AND NOT EXISTS {
    MATCH (session)<-[:IN_SESSION]-(other)
    WHERE other.replaced_at > memory.replaced_at AND coalesce(other.replaced_by_import, '') <> $import_id
       OR other.recorded_at > memory.replaced_at AND coalesce(other.import_id, '') <> $import_id
  } THEN memory.id END) AS replaced
ORDER BY space
