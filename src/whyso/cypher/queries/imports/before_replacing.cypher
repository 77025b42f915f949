// Keep what undoing the import will need of the memories that it is about to turn into history.
MATCH (memory:Memory) WHERE memory.id IN $ids AND memory.replaced_at IS NULL
SET memory.replaced_by_import = $import_id, memory.earlier_status = memory.status, memory.earlier_valid_to = memory.valid_to,
    memory.earlier_claims = [(memory)<-[:QUOTES]-(claim) WHERE claim.retracted_as IS NULL | claim.id]
