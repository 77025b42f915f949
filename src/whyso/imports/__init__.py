"""Files and folders coming in."""
