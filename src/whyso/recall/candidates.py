"""Memories and facts under consideration, with what has been learnt about each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from whyso.graph.connection import Graph, Row
from whyso.graph.vector_store import Scope
from whyso.model.facts import Evidence, Fact, Status
from whyso.model.memories import StoredRole
from whyso.model.recall import Item, Kind, Via

FORGOTTEN = "[forgotten]"


@dataclass(frozen=True)
class QuotedClaim:
    """A stretch of a memory that a fact rests on."""

    fact: str
    start: int
    end: int


@dataclass
class Candidate:
    id: str
    text: str
    terms: str
    status: Status
    at: datetime | None
    role: StoredRole | None
    speaker: str | None
    session: str | None
    session_id: str | None
    small_talk: bool
    sources: list[str]

    # Of a memory.
    claims: list[QuotedClaim]
    updates: list[str]  # later memories that seem to outdate it
    caveats: list[tuple[str, str]] = field(default_factory=list)  # how another fact bears on it, and that fact
    restated_by: str | None = None  # a fact that says all that it says

    # Of a fact.
    belief: Fact | None = None
    evidence: list[Evidence] = field(default_factory=list)
    replaced: list[Row] = field(default_factory=list)  # the wording of each fact that it replaced
    is_verbatim: bool = False

    bm25: float = 0
    keyword_share: float = 0
    cosine: float | None = None
    passage: int = 0  # the one nearest to the question
    excerpt: int | None = None  # the passage that its line shows
    signals: dict[str, float] = field(default_factory=dict)
    via: Via | None = None

    @property
    def kind(self) -> Kind:
        return "fact" if self.id.startswith("f_") else "memory"

    @property
    def score(self) -> float:
        return sum(self.signals.values())

    def later(self, found: Mapping[str, "Candidate"]) -> list["Candidate"]:
        """Those of its updates that hold at the time asked about, the latest first."""
        known = (found[update] for update in self.updates if update in found)
        updates = (each for each in known if each.status != "superseded" and FORGOTTEN not in each.text)
        return sorted(updates, key=lambda update: -update.at.timestamp() if update.at else 0)

    def item(self) -> Item:
        return Item(
            id=self.id,
            kind=self.kind,
            text=self.text,
            status=self.status,
            at=self.at,
            score=round(self.score, 4),
            sources=self.sources,
            role=self.role,
            speaker=self.speaker,
            signals={name: rounded for name, value in self.signals.items() if (rounded := round(value, 4))},
            via=self.via,
        )


def load_candidates(graph: Graph, scope: Scope, ids: Iterable[str], edge_floor: float = 0) -> list[Candidate]:
    """The graph decides: an id from another space, or outside the scope's times, yields nothing."""
    rows = graph.run("recall/items", space=scope.space, ids=list(ids))[0]["items"]
    return [
        _candidate(row, scope, edge_floor)
        for row in rows
        if _is_by(row["at"], scope.as_of)
        and _is_by(row["recorded_at"], scope.known_at)
        and not (row["forgotten_at"] and _is_by(row["forgotten_at"], scope.known_at))
    ]


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Of equals, the later one leads."""
    return sorted(candidates, key=lambda c: (-round(c.score, 6), -c.at.timestamp() if c.at else 0, c.id))


def _is_by(time: str | None, bound: float | None) -> bool:
    return bound is None or time is None or datetime.fromisoformat(time).timestamp() <= bound


def _candidate(row: Row, scope: Scope, edge_floor: float) -> Candidate:
    return Candidate(
        id=row["id"],
        text=row["text"],
        terms=row["terms"],
        status="archived" if row["status"] == "archived" and not scope.upper_bounds else "active",
        at=row["at"] and datetime.fromisoformat(row["at"]),
        role=row["role"],
        speaker=row["speaker"],
        session=row["session"],
        session_id=row["session_id"],
        small_talk=bool(row["small_talk"]),
        sources=[row["source_id"]],
        claims=[QuotedClaim(*claim) for claim in row["claims"]],
        updates=[
            later for later, weight, at in row["updates"] or () if weight >= edge_floor and _is_by(at, scope.known_at)
        ],
    )
