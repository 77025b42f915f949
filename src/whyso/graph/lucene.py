"""Queries for the full-text index. Lucene parses even a parameter, so every term is quoted."""

from collections.abc import Iterable

from whyso.rules.identity import space_key


def any_term(space: str, terms: Iterable[str]) -> str:
    quoted = " ".join('"' + term.replace("\\", "\\\\").replace('"', '\\"') + '"' for term in terms)
    return f'+space_key:"{space_key(space)}"^0 +terms:({quoted})'
