"""Text, with no I/O."""
