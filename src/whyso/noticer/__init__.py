"""A small encoder that marks the lasting clauses of a message, and tells how one statement bears on another."""
