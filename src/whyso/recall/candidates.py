"""Memories and facts under consideration, with what has been learnt about each."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from whyso.beliefs.facts import Facts
from whyso.graph.connection import Row
from whyso.language.prompts import only_asks
from whyso.model.facts import Evidence, Fact, Status
from whyso.model.ids import SHORT_ID_CHARS
from whyso.model.memories import StoredRole
from whyso.model.recall import Item, Kind, Via
from whyso.rules.decay import day_of
from whyso.rules.learning import LEAST_TRUST, trust_in
from whyso.vectors.store import Scope

FORGOTTEN = "[forgotten]"
CONTESTED_BY = "contested by"
_REMARK_TERMS = 30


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
    is_overshown: bool = False  # in the blocks of many needs in a row, and used in none

    # Of a memory.
    role: StoredRole | None = None
    speaker: str | None = None
    session: str | None = None
    session_id: str | None = None
    project: str | None = None
    sources: list[str] = field(default_factory=list)
    small_talk: bool = False
    only_asks: bool = False
    is_derived: bool = False  # a model wrote it from something else
    is_annotated: bool = False  # a hand-off entry, or one of whyso's own writings
    entry: str = ""  # the type and status of the former
    seq: int | None = None
    opens_session: bool = False
    updates: list[str] = field(default_factory=list)  # later memories that seem to outdate it
    claims: list[QuotedClaim] = field(default_factory=list)
    caveats: list[tuple[str, str]] = field(default_factory=list)  # how another fact bears on it, and that fact
    restated_by: str | None = None  # a fact that says all that it says
    matched_by: str | None = None  # a clause of it that says all that was asked about
    holds_what_binds: bool = False  # a rule, or a fact about health
    procedure: str | None = None  # that was learned for the task that it asks for
    trust: float | None = None  # of a procedure that was learned
    is_only_outdated: bool = False  # what matched is a statement that has been replaced

    # Of a fact.
    belief: Fact | None = None
    evidence: list[Evidence] = field(default_factory=list)
    replaced: list[Row] = field(default_factory=list)  # the wording of each fact that it replaced
    said_in: Set[str | None] = frozenset()  # projects, wherever it holds
    is_verbatim: bool = False
    own_words: str | None = None  # what the person said, if the patterns only reworded it
    instruction: str | None = None  # its words, if it is one that an agent is asked to follow
    is_clause: bool = False  # the noticer cut it from a message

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

    @property
    def is_of_the_owner(self) -> bool:
        """And not of someone else who speaks in the space."""
        role, speaker = self.voice
        return role != "user" or (speaker or "user").lower() == "user"

    @property
    def is_partly_forgotten(self) -> bool:
        return FORGOTTEN in self.text

    @property
    def is_contested(self) -> bool:
        """A message that is outdated in one part may be contested in another."""
        return self.status == "contested" or any(relation == CONTESTED_BY for relation, _ in self.caveats)

    @property
    def earned(self) -> float:
        """Its score without what use has added."""
        return self.score - max(self.signals.get("learned", 0), 0)

    @property
    def is_a_bare_question(self) -> bool:
        """Put to an agent. One person's question to another is often all that says what the answer is about."""
        return self.only_asks and not self.claims

    @property
    def is_a_remark(self) -> bool:
        """Of the assistant, and short."""
        return self.voice[0] == "assistant" and len(self.terms) <= _REMARK_TERMS

    @property
    def is_direct(self) -> bool:
        """What is believed now counts as such, however it was reached. So does what is archived."""
        return bool(self.belief or not self.via or self.status == "archived" or self.via.edge == "SERVED_BY")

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
        role, speaker = self.voice if self.is_verbatim else (self.role, self.speaker)
        return Item(
            id=self.id,
            short_id=self.short_id,
            kind=self.kind,
            text=self.text,
            status=self.status,
            at=self.at,
            score=round(self.score, 4),
            sources=self.sources,
            role=role,
            speaker=speaker,
            signals={name: rounded for name, value in self.signals.items() if (rounded := round(value, 4))},
            via=self.via,
        )


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Of equals, the later one leads."""
    return sorted(candidates, key=lambda c: (-round(c.score, 6), -c.at.timestamp() if c.at else 0, c.id))


def by_label(ids: Iterable[str]) -> dict[str, list[str]]:
    """So that each is sought in one index. An empty list would be of another type, and need a plan of its own."""
    ids = list(ids)
    return {
        "memories": [item for item in ids if not item.startswith("f_")] or [""],
        "facts": [item for item in ids if item.startswith("f_")] or [""],
    }


class Loader:
    def __init__(self, facts: Facts, scope: Scope, edge_floor: float = 0) -> None:
        self._facts = facts
        self._scope = scope
        self._edge_floor = edge_floor
        self._fetched: dict[str, Candidate | None] = {}

    @property
    def parameters(self) -> Row:
        """For a statement that includes `recall/items_by_id`."""
        return {"space": self._facts.space, "known_at": self._facts.known_at, "known": list(self._fetched) or [""]}

    def load(self, ids: list[str]) -> list[Candidate]:
        _, rest = self.start(ids)
        rest()
        return self._at_hand(ids)

    def start(self, ids: list[str]) -> tuple[list[Candidate], Callable[[], list[Candidate]]]:
        """Those that are at hand, and a call that waits for the rest, which Neo4j reads meanwhile."""
        if not (missing := [item for item in ids if item not in self._fetched]):
            return self._at_hand(ids), list
        rows = self._facts.graph.start("recall/items", **self.parameters, **by_label(missing))

        def rest() -> list[Candidate]:
            self.take(rows()[0]["items"])
            self._fetched = dict.fromkeys(missing) | self._fetched
            return self._at_hand(missing)

        return self._at_hand(ids), rest

    def take(self, found: Row) -> None:
        """What such a statement gave."""
        self._facts.learn((row[0] for row in found["facts"]), found["views"])
        rows = (row for row in found["memories"] + found["facts"] if row[0] not in self._fetched)
        candidates = {row[0]: self._candidate(row) for row in rows}
        annotated = {item: each for item, each in candidates.items() if each and each.is_annotated}
        for row in self._facts.graph.run("recall/annotations", ids=list(annotated)) if annotated else ():
            candidates[row["id"]] = _annotated(annotated[row["id"]], row)
        self._fetched |= candidates

    def _at_hand(self, ids: list[str]) -> list[Candidate]:
        return [candidate for item in ids if (candidate := self._fetched.get(item))]

    def _candidate(self, row: list[Any]) -> Candidate | None:
        item, longer_id, text, terms, status, said_at, recorded_at, rests_until, *of_a_memory = row
        at, as_of = said_at and datetime.fromisoformat(said_at), self._scope.as_of
        if not self._was_known(recorded_at) or (at and as_of is not None and at.timestamp() > as_of):
            return None
        is_archived = status == "archived" and not self._scope.upper_bounds
        candidate = Candidate(item, text, terms.split(), "archived" if is_archived else "active", at, longer_id)
        if rests_until and not self._scope.upper_bounds:
            candidate.is_overshown = rests_until > day_of(self._facts.moment.timestamp())
        return self._as_memory(candidate, of_a_memory) if of_a_memory else candidate

    def _as_memory(self, memory: Candidate, row: list[Any]) -> Candidate | None:
        forgotten_at, valid_to, replaced_at, is_derived, *rest = row
        memory.role, memory.speaker, memory.session, memory.session_id, source_id, memory.project, *rest = rest
        memory.procedure, memory.is_annotated, memory.small_talk, memory.seq, memory.opens_session, *rest = rest
        updates, claims = rest
        memory.sources = [source_id]
        memory.only_asks = memory.role == "user" and not memory.speaker and only_asks(memory.text)
        memory.updates = [later for later, weight, at in updates if weight >= self._edge_floor and self._was_known(at)]
        memory.is_derived = bool(is_derived)
        if replaced_at is None or not self._was_known(replaced_at):  # or its facts were withdrawn with it
            memory.claims = [QuotedClaim(*claim) for claim in claims]
        is_forgotten = forgotten_at is not None and self._was_known(forgotten_at)
        return None if is_forgotten or self._has_ended(valid_to, replaced_at) else memory

    def _has_ended(self, valid_to: int | None, replaced_at: int | None) -> bool:
        if valid_to is None or (valid_to == replaced_at and not self._was_known(valid_to)):
            return False
        return valid_to <= 1000 * self._facts.moment.timestamp()

    def _was_known(self, epoch_millis: int) -> bool:
        return self._scope.known_at is None or epoch_millis <= 1000 * self._scope.known_at


def _annotated(memory: Candidate, row: Row) -> Candidate | None:
    """An article or answer is left out once what it cites has changed. An insight speaks through its fact alone."""
    memory.entry = ", ".join(filter(None, (row["entry_type"], row["entry_status"])))
    memory.status = "superseded" if row["entry_status"] == "revised" else memory.status
    if row["successes"] is not None:
        memory.trust = trust_in(row["successes"], row["failures"])
        memory.entry += f", worked {row['successes']} of {row['successes'] + row['failures']} times"
        if memory.trust < LEAST_TRUST:
            return None
    return None if row["is_stale"] or row["written_as"] in ("insight", "thought") else memory
