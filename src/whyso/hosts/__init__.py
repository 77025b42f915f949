"""What each agent's text, ids and folders look like."""
