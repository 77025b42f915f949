"""In an installed plugin, this file is a copy of whyso/hosts/hermes_words.py."""

from whyso.hosts.hermes_words import LARGEST_FILE, attached_paths, user_words, without_recall

__all__ = ["LARGEST_FILE", "attached_paths", "user_words", "without_recall"]
