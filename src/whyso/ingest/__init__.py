"""From a message to a linked, searchable memory."""
