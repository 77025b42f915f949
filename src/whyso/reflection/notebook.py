"""What the journal holds: thoughts, loops and rehearsals. Each rests on memories, and is erased with them."""

import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import get_args

from whyso.beliefs.receipts import write_receipt
from whyso.graph.connection import Queries, Row, Transaction
from whyso.ingest.derived import Grounds
from whyso.model.journal import ThoughtKind


def noted_in(graph: Queries, space: str, kinds: Sequence[str] = get_args(ThoughtKind)) -> list[Row]:
    rows = graph.run("journal/thoughts", space=space, kinds=list(kinds), now=graph.now().isoformat())
    return [row["thought"] for row in rows]


def write_note(
    transaction: Transaction, space: str, fields: Row, grounds: Grounds, lasts: timedelta, at: datetime | None = None
) -> bool:
    """False if any of its grounds has been erased meanwhile."""
    if not grounds.stand(transaction, space):
        return False
    note, at = f"t_{uuid.uuid4().hex[:20]}", at or transaction.now()
    times = {"at": at.isoformat(), "expires_at": (at + lasts).isoformat()}
    transaction.run("journal/write", id=note, space=space, fields=fields, **times)
    grounds.carry(transaction, note)
    return True


def leave_trace(graph: Queries, space: str, scope: str, thoughts: int) -> None:
    write_receipt(graph, space, uuid.uuid4().hex, "journal", scope, [], {"thoughts": thoughts})


def traces_in(graph: Queries, space: str, scopes: Sequence[str], limit: int) -> list[Row]:
    return graph.run("journal/traces", space=space, reasons=list(scopes), limit=limit)
