"""Receipts of decisions, and what the owner is told of agents'. A receipt holds ids and codes, never words."""

import json
import uuid
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, get_args

from whyso.graph.connection import Graph, Queries
from whyso.model.journal import Act, ActKind, Change
from whyso.rules.identity import digest

Details = Mapping[str, int | list[str]]  # counts, flags and ids

_EVER = datetime.fromtimestamp(0, UTC).isoformat()
_TOLD_AGAIN_WITHIN = timedelta(hours=12)  # a second look finds the same, and the next day's digest does not
_MOST_ACTS = 30


class Alteration(NamedTuple):
    """One step of a decision's trail, by which it can be undone."""

    target: str  # a claim, a memory, a receipt, or an edge as its two ends and its tier
    field: str
    old: Any
    new: Any


def with_trail(trail: Iterable[Alteration]) -> Details:
    return {"trail": list(map(json.dumps, trail))}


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
    """For each key whose decision stands, its reason."""
    return {key: reason for key, (_, reason) in latest_tries(graph, space, keys).items() if reason}


def latest_tries(graph: Queries, space: str, keys: Iterable[str]) -> dict[str, tuple[str, str | None]]:
    """What was undone can be decided anew. For each key, the key of its present try, and its reason if it is taken."""
    tries: dict[str, tuple[str, str | None]] = {key: (key, None) for key in keys}
    waiting = list(tries)
    while key_of := {receipt_id(space, tries[key][0]): key for key in waiting}:
        waiting = []
        for row in graph.run("decide/receipts", ids=list(key_of)):
            own = tries[key := key_of[row["id"]]][0]
            tries[key] = (f"{own} again", None) if row["is_undone"] else (own, row["reason"])
            waiting += [key] * row["is_undone"]
    return tries


def acts_in(graph: Queries, space: str) -> list[Act]:
    return [Act(**row) for row in graph.run("decide/acts", space=space, kinds=get_args(ActKind), most=_MOST_ACTS)]


def changes_in(graph: Graph, space: str, since: str | None = None) -> list[Change]:
    return [Change(**row) for row in graph.run("decide/changes", space=space, since=since or _EVER)]


def tell_changes(graph: Graph, space: str) -> list[Change]:
    before = (graph.now() - _TOLD_AGAIN_WITHIN).isoformat()
    if untold := changes_in(graph, space, graph.run("decide/last_told", space=space, before=before)[0]["at"]):
        write_receipt(graph, space, uuid.uuid4().hex, "digest", "told", [], {"changes": len(untold)})
    return untold
