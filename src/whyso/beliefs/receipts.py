"""Receipts of decisions: what, when, by whom. They hold ids and codes, never anyone's words."""

from collections.abc import Iterable, Mapping, Sequence

from whyso.graph.connection import Queries
from whyso.rules.identity import digest

Details = Mapping[str, int | list[str]]  # counts, flags and ids


def receipt_id(space: str, key: str) -> str:
    return f"r_{digest(space, key)}"


def write_receipt(
    graph: Queries,
    space: str,
    key: str,
    by: str,
    reason: str,
    about: Sequence[str],
    details: Details | None = None,
) -> None:
    receipt = receipt_id(space, key)
    fields = {"by": by, "reason": reason, "about": about, "details": details or {}, "now": graph.now().isoformat()}
    graph.run("decide/write_receipt", id=receipt, space=space, **fields)


def decided(graph: Queries, space: str, keys: Iterable[str]) -> dict[str, str]:
    """For each key that has a receipt, its reason."""
    key_of = {receipt_id(space, key): key for key in keys}
    return {key_of[row["id"]]: row["reason"] for row in graph.run("decide/receipts", ids=list(key_of))}
