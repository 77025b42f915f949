"""One message's way in."""
