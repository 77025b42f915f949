"""Receipts of decisions, and what the owner is told of agents'. A receipt holds ids and codes, never words."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from whyso.graph.connection import Graph, Queries
from whyso.model.journal import Change
from whyso.rules.identity import digest

Details = Mapping[str, int | list[str]]  # counts, flags and ids

_EVER = datetime.fromtimestamp(0, UTC).isoformat()
_TOLD_AGAIN_WITHIN = timedelta(hours=12)  # a second look finds the same, and the next day's digest does not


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


def changes_in(graph: Graph, space: str, since: str | None = None) -> list[Change]:
    return [Change(**row) for row in graph.run("decide/changes", space=space, since=since or _EVER)]


def tell_changes(graph: Graph, space: str) -> list[Change]:
    before = (graph.now() - _TOLD_AGAIN_WITHIN).isoformat()
    if untold := changes_in(graph, space, graph.run("decide/last_told", space=space, before=before)[0]["at"]):
        write_receipt(graph, space, uuid.uuid4().hex, "digest", "told", [], {"changes": len(untold)})
    return untold
