"""All that whyso can do."""
