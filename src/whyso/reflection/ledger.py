"""The ledger: what recall met and showed. A recall only adds to a buffer, which a thread writes to the graph."""

import logging
import threading
import uuid
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import partial
from time import monotonic

from whyso.beliefs.archive import set_archived
from whyso.graph.connection import Graph, Row, Transaction
from whyso.ingest.loop import Loop
from whyso.language.terms import terms_of
from whyso.model.errors import WhysoError
from whyso.model.settings import Settings
from whyso.reflection.told import Given
from whyso.rules.decay import DAYS_KEPT, DaysInUse, day_of, decayed
from whyso.rules.identity import digest
from whyso.rules.ledger import Asked, EdgeKey, Use
from whyso.rules.redaction import redact
from whyso.rules.tiers import LASTING

log = logging.getLogger(__name__)

_FLUSH_SECONDS = 5
_MOST_UNWRITTEN = 5000  # recalls of one space
_MOST_GIVEN, _MOST_GIVEN_UNWRITTEN = 500, 50
_LONGEST_PROMPT = 1000


@dataclass
class _Page:
    """One space's unwritten part. It is a roll-up too, so it grows with the graph and not with the traffic."""

    days: set[int] = field(default_factory=set)
    by_day: dict[date, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    by_edge: dict[EdgeKey, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    shown: dict[tuple[str, EdgeKey], tuple[datetime, list[str]]] = field(default_factory=dict)  # by conversation
    items: dict[str, datetime] = field(default_factory=dict)
    recalls: deque[Row] = field(default_factory=lambda: deque(maxlen=_MOST_UNWRITTEN))
    given: deque[Row] = field(default_factory=lambda: deque(maxlen=_MOST_GIVEN_UNWRITTEN))


class Ledger(Loop):
    def __init__(self, graph: Graph, settings: Settings) -> None:
        super().__init__("ledger")
        self._graph = graph
        self._half_life = settings.edge_half_life_days
        self._pages: dict[str, _Page] = defaultdict(_Page)
        self._unwritten: dict[str, _Page] = {}
        self._recording = threading.Lock()
        self._flushing = threading.Lock()
        self._flushed_at = monotonic()

    def note_use(self, space: str) -> None:
        """Today counts as a day in use, though nothing was recalled."""
        self.record(space, None, Use())

    def note_tokens(self, space: str, tokens: int) -> None:
        """Of a profile."""
        with self._recording:
            self._pages[space].by_day[self._graph.now().astimezone(UTC).date()]["tokens"] += tokens

    def note_given(self, space: str, session: str | None, given: Given) -> None:
        """Only for the record of what was told: nothing is learned from it, so its prompt is not kept."""
        row = _stored(session, given, self._graph.now()) | {"state": "given"}
        with self._recording:
            self._pages[space].given.append(row)

    def record(
        self, space: str, session: str | None, use: Use, tested: str | None = None, given: Given | None = None
    ) -> None:
        """All of a day's recalls that name no session are one conversation. `tested` is a tuning that it ran with."""
        now = self._graph.now().astimezone(UTC)
        conversation = digest(session, None if session else now.date().isoformat())
        with self._recording:
            page = self._pages[space]
            page.days.add(day_of(now.timestamp()))
            page.items |= dict.fromkeys(use.items, now)
            for edge, outcome in use.outcomes.items():
                page.by_day[now.date()][outcome] += 1
                page.by_edge[edge][outcome] += 1
            page.shown |= {(conversation, edge): (now, items) for edge, items in use.brought.items()}
            if use.asked:
                page.by_day[now.date()].update(recalls=1, given=bool(use.tokens), tokens=use.tokens)
            if given and given.occasion == "prompt" and session and use.asked and use.asked.terms:
                entries = [_entry_id(space, conversation, edge) for edge in use.brought]
                fields = {"state": "asked", "lines": use.lines, "entries": entries, "tested": tested}
                page.recalls.append(_stored(session, given, now) | _prompt(use.asked) | fields)
                return
        if given:
            self.note_given(space, session, given)

    def flush(self) -> None:
        """What cannot be written now is kept for the next flush."""
        with self._flushing:
            self._write_unwritten()
            with self._recording:
                self._unwritten, self._pages = self._pages, defaultdict(_Page)
            self._write_unwritten()
            self._flushed_at = monotonic()

    def stop(self) -> None:
        super().stop()
        try:
            self.flush()
        except WhysoError as error:
            log.warning("The last few seconds of the ledger are lost: %s", error)

    def _work(self) -> bool:
        if monotonic() - self._flushed_at >= _FLUSH_SECONDS:
            self.flush()
        return False

    def _write_unwritten(self) -> None:
        for space in list(self._unwritten):
            if self._graph.run("store/count", space=space)[0]["arrivals"]:  # asking an unknown space must not make it
                self._graph.write(space, partial(self._write, space, self._unwritten[space]))
            del self._unwritten[space]

    def _write(self, space: str, page: _Page, transaction: Transaction) -> None:
        run = transaction.run
        in_use = DaysInUse(run("ledger/use_days", space=space, days=sorted(page.days), kept=DAYS_KEPT)[0]["days"])
        if recalls := [*page.recalls, *page.given]:
            run("learn/record", space=space, recalls=recalls, most_given=_MOST_GIVEN)
        if page.by_day:
            days = [
                {"day": day.isoformat(), "counts": {k: int(n) for k, n in counts.items()}}
                for day, counts in page.by_day.items()
            ]
            edges = [{**edge._asdict(), "counts": dict(counts)} for edge, counts in page.by_edge.items()]
            run("ledger/count", space=space, days=days, edges=edges)
        if page.shown:
            self._write_shown(space, page, in_use, transaction)
        if page.items:
            archived = run("ledger/use_items", items=[{"id": i, "at": at.isoformat()} for i, at in page.items.items()])
            set_archived(transaction, space, [row["id"] for row in archived], archived=False, by="recall")

    def _write_shown(self, space: str, page: _Page, in_use: DaysInUse, transaction: Transaction) -> None:
        """A stored weight is as of `idle_since`, so moving that must take the decay so far into the weight."""
        last_shown = {edge: at for (_, edge), (at, _) in sorted(page.shown.items(), key=lambda pair: pair[1][0])}
        stored = stored_edges(transaction, list(last_shown))
        edges = [
            {
                "edge": row["edge"],
                "weight": decayed(row["weight"], in_use.idle(row["idle_since"]), self._half_life),
                "at": last_shown[edge].isoformat(),
                "lasts": edge.tier in LASTING,
            }
            for edge, row in stored.items()
        ]
        entries = [
            {"id": _entry_id(space, conversation, edge), **edge._asdict(), "at": at.isoformat(), "brought": items}
            for (conversation, edge), (at, items) in page.shown.items()
            if edge in stored
        ]
        transaction.run("ledger/show", space=space, edges=edges, entries=entries, now=transaction.now().isoformat())


def _entry_id(space: str, conversation: str, edge: EdgeKey) -> str:
    return f"l_{digest(space, conversation, *edge)}"


def _stored(session: str | None, given: Given, now: datetime) -> Row:
    return given.as_stored() | {
        "id": f"q_{uuid.uuid4().hex[:20]}",
        "session": session and redact(session),
        "at": now.isoformat(),
    }


def _prompt(asked: Asked) -> Row:
    half = _LONGEST_PROMPT // 2
    text = asked.text if len(asked.text) <= _LONGEST_PROMPT else f"{asked.text[:half]} … {asked.text[-half:]}"
    said = set(terms_of(text))  # no word may be kept that an erasure could not find in the text
    terms = " ".join(sorted(said.intersection(asked.terms)))
    return {"text": text, "terms": terms, "vector": asked.vector}


def stored_edges(transaction: Transaction, edges: list[EdgeKey]) -> dict[EdgeKey, Row]:
    rows = transaction.run("ledger/edges", edges=[edge._asdict() for edge in edges])
    return {EdgeKey(row["first"], row["second"], row["tier"]): row for row in rows}
