// Copy nodes, and say what each is called in the copy.
UNWIND $rows AS row
CREATE (node:$(row.labels))
SET node = row.properties
RETURN row.id AS old, elementId(node) AS new
