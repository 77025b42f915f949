"""Entries that agents leave for each other, and the brief."""
