"""Readers of the files that people bring. Each yields records, and never stops at a bad one."""
