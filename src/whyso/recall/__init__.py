"""From a question to a context block."""
