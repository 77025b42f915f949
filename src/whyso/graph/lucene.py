"""Queries for the full-text index. Lucene parses even a parameter, so every term is quoted."""

from collections.abc import Collection, Mapping

from whyso.rules.identity import past_shelf, space_key


def any_term(
    space: str, terms: Collection[str], with_past: bool = False, stems: Mapping[str, str] | None = None
) -> str:
    """A stem is letters only, so it needs no quotes."""
    quoted = " ".join('"' + term.replace("\\", "\\\\").replace('"', '\\"') + '"' for term in terms)
    quoted += "".join(f" {stems[term]}*" for term in terms if stems and term in stems)
    shelves = f'("{space_key(space)}" "{space_key(past_shelf(space))}")' if with_past else f'"{space_key(space)}"'
    return f"+space_key:{shelves}^0 +terms:({quoted})"
