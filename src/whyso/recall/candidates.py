"""Memories and facts under consideration, with what has been learnt about each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from whyso.graph.connection import Row
from whyso.model.facts import Evidence, Fact, Status
from whyso.model.ids import SHORT_ID_CHARS
from whyso.model.memories import StoredRole
from whyso.model.recall import Item, Kind, Via

FORGOTTEN = "[forgotten]"


@dataclass(frozen=True)
class QuotedClaim:
    """A stretch of a memory that a fact rests on."""

    fact: str
    start: int
    end: int


@dataclass(slots=True)
class Candidate:
    id: str
    text: str
    terms: list[str]
    status: Status
    at: datetime | None
    longer_id: str | None = None  # to print, if the usual start of its id is not unique

    # Of a memory.
    role: StoredRole | None = None
    speaker: str | None = None
    session: str | None = None
    session_id: str | None = None
    sources: list[str] = field(default_factory=list)
    small_talk: bool = False
    is_derived: bool = False  # a model wrote it from something else
    is_annotated: bool = False  # a hand-off entry, or one of whyso's own writings
    entry: str = ""  # the type and status of the former
    seq: int | None = None
    opens_session: bool = False
    updates: list[str] = field(default_factory=list)  # later memories that seem to outdate it
    claims: list[QuotedClaim] = field(default_factory=list)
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
    score: float = 0
    signals: dict[str, float] = field(default_factory=dict)  # the parts of the score
    via: Via | None = None

    @property
    def short_id(self) -> str:
        return self.longer_id or self.id[:SHORT_ID_CHARS]

    @property
    def kind(self) -> Kind:
        return "fact" if self.id.startswith("f_") else "memory"

    @property
    def voice(self) -> tuple[str | None, str | None]:
        """The role and the name of whoever said it."""
        return (self.evidence[0].role, self.evidence[0].speaker) if self.evidence else (self.role, self.speaker)

    def add(self, signal: str, gain: float) -> None:
        if gain:
            self.signals[signal] = self.signals.get(signal, 0) + gain
            self.score += gain

    def scale(self, signal: str, share: float) -> None:
        self.add(signal, self.score * share)

    def later(self, found: Mapping[str, "Candidate"]) -> list["Candidate"]:
        """Those of its updates that hold at the time asked about, the latest first."""
        known = (found[update] for update in self.updates if update in found)
        updates = (each for each in known if each.status != "superseded" and FORGOTTEN not in each.text)
        return sorted(updates, key=lambda update: -update.at.timestamp() if update.at else 0)

    def item(self) -> Item:
        return Item(
            id=self.id,
            short_id=self.short_id,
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


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Of equals, the later one leads."""
    return sorted(candidates, key=lambda c: (-round(c.score, 6), -c.at.timestamp() if c.at else 0, c.id))
