"""Articles and filed answers. They are kept in the graph, as derived memories, so that recall finds them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from whyso.beliefs.erasure import discard
from whyso.graph.connection import Queries, Row, Transaction
from whyso.ingest.capture import Capture
from whyso.ingest.derived import Grounds, store_derived
from whyso.model.memories import Message
from whyso.recall.citations import Statement

_SOURCE = "wiki"
MOST_STATEMENTS = 16
_MOST_CITES = 8


@dataclass(frozen=True)
class Writing:
    kind: Literal["article", "answer"]
    page: str  # a new one replaces the old one of the same page
    title: str
    statements: Sequence[Statement]
    fingerprint: str  # of what its writer saw
    is_evidence_only: bool = False
    id: str = ""
    at: datetime | None = None
    is_stale: bool = False
    is_forgotten: bool = False

    @property
    def stands(self) -> bool:
        return not self.is_stale and not self.is_forgotten


def writings_in(graph: Queries, space: str) -> list[Writing]:
    return [_writing(row) for row in graph.run("wiki/writings", space=space)]


def save(capture: Capture, space: str, writing: Writing, shown: Sequence[str], transaction: Transaction) -> str | None:
    """Its id, or None if it or what it was written from has been erased."""
    discard(transaction, space, [each.id for each in writings_in(transaction, space) if each.page == writing.page])
    statements = writing.statements[:MOST_STATEMENTS]
    cites = [each.cites[:_MOST_CITES] for each in statements]
    message = Message(
        text="\n".join(
            " ".join(capture.redact(line).split()) for line in (writing.title, *(s.text for s in statements))
        ),
        id=writing.fingerprint,
        source=_SOURCE,
        session=f"{_SOURCE}/{writing.page}",
        metadata={"cites": cites, "is_evidence_only": writing.is_evidence_only},
    )
    grounds = Grounds(shown, {item for each in cites for item in each})
    return store_derived(capture, transaction, space, writing.kind, message, grounds)


def _writing(row: Row) -> Writing:
    (title, *texts), metadata = row["text"].split("\n"), json.loads(row["metadata"])
    return Writing(
        kind=row["kind"],
        page=row["session"].removeprefix(f"{_SOURCE}/"),
        title=title,
        statements=[Statement.model_construct(text=t, cites=c) for t, c in zip(texts, metadata["cites"], strict=False)],
        is_evidence_only=metadata["is_evidence_only"],
        at=datetime.fromisoformat(row["at"]),
        **{key: row[key] for key in ("id", "fingerprint", "is_stale", "is_forgotten")},
    )
