"""Entries that agents leave for each other, texts that they put aside, and the brief."""
