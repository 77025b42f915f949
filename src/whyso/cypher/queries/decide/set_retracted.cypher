// Take a memory out of recall and keep it, or bring it back. A row if that changed anything.
MATCH (memory:Memory {id: $id}) WHERE (memory.status = 'retracted') <> $is_retracted
SET memory.retired_at = CASE WHEN $is_retracted THEN datetime($now) END,
    memory.status = CASE WHEN $is_retracted THEN 'retracted' WHEN memory.replaced_at IS NULL THEN 'active' ELSE 'superseded' END
RETURN memory.id AS id
