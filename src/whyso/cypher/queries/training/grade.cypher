// The owner's own grade for an entry, or none.
MATCH (entry:Memory {id: $id})
SET entry.grade = $grade
