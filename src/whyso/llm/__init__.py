"""The chat model, and what may be spent on it."""
