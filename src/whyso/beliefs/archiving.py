"""Archiving: out of Related Memory, but still believed, and still found by a direct question."""

from collections.abc import Sequence

from whyso.beliefs.settling import Settlement
from whyso.graph.connection import Transaction


def set_archived(transaction: Transaction, space: str, ids: Sequence[str], archived: bool, by: str) -> int:
    """Returns how many changed."""
    rows = transaction.run("beliefs/archive", ids=list(ids), archived=archived) if ids else []
    settlement = Settlement(transaction, space, by)
    settlement.touch(row["slot"] for row in rows if row["slot"])
    settlement.commit()
    return len(rows)
