"""Typed records, errors and settings. Imports nothing else of whyso."""
