// Wait until new indexes can be queried.
CALL db.awaitIndexes(300)
