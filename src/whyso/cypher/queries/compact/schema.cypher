// The statements that would make this database's own indexes again.
SHOW INDEXES YIELD type, createStatement
WHERE type <> 'LOOKUP'
RETURN createStatement AS statement
