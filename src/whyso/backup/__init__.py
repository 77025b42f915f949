"""Archives, backups, and bringing what was stored up to date."""
