"""Words, passages, names and vectors."""
