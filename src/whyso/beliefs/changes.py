"""What agents have changed without the owner, who is told and can undo it."""

import uuid
from datetime import UTC, datetime, timedelta

from whyso.beliefs.receipts import write_receipt
from whyso.graph.connection import Graph
from whyso.model.journal import Change

_EVER = datetime.fromtimestamp(0, UTC).isoformat()
_TOLD_AGAIN_WITHIN = timedelta(hours=12)  # a second look finds the same, and the next day's digest does not


def changes_in(graph: Graph, space: str, since: str | None = None) -> list[Change]:
    return [Change(**row) for row in graph.run("decide/changes", space=space, since=since or _EVER)]


def tell_changes(graph: Graph, space: str) -> list[Change]:
    before = (graph.now() - _TOLD_AGAIN_WITHIN).isoformat()
    if untold := changes_in(graph, space, graph.run("decide/last_told", space=space, before=before)[0]["at"]):
        write_receipt(graph, space, uuid.uuid4().hex, "digest", "told", [], {"changes": len(untold)})
    return untold
