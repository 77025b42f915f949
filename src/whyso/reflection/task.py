"""One job's work in one space: what it can reach, how far it has come, and how it commits."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile
from typing import Any, Literal

from whyso.graph.connection import Graph, Row, Transaction
from whyso.graph.leases import Lease
from whyso.ingest.capture import Capture
from whyso.llm.allowance import Allowance
from whyso.model.reflection import JobName
from whyso.model.settings import Settings
from whyso.rules.decay import DaysInUse
from whyso.rules.traces import AN_ID
from whyso.vectors.index import VectorIndex

Counts = Mapping[str, int]
Kind = Literal["memories", "facts"]

_BATCH = 250
MOST_ITEMS = 5000  # in one space in one run
_MOST_PARKED = 3  # the same; with more, the fault is hardly in the items
PARKED = "parked_"  # before the name of a cursor: the arrivals that it has passed over


@dataclass(frozen=True)
class Tools:
    graph: Graph
    index: VectorIndex
    settings: Settings
    model: Allowance | None
    capture: Capture


@dataclass(frozen=True)
class Run:
    id: str
    lease: Lease


class Task:
    """With no run it is a dry run: every commit is rolled back. So it is in shadow, but the model may be asked."""

    def __init__(self, tools: Tools, job: JobName, space: Row, run: Run | None, is_a_shadow: bool = False) -> None:
        self.graph, self.index, self.settings = tools.graph, tools.index, tools.settings
        self.capture = tools.capture
        self.model = tools.model if run else None
        self.space: str = space["name"]
        self.by = f"reflection:{job}"
        self.in_use = DaysInUse(space["days_in_use"])
        self.cursors: dict[str, Any] = dict(space["cursors"])
        self._committed = dict(self.cursors)
        self.counts: Counter[str] = Counter()
        self.is_dry_run = run is None or is_a_shadow
        self.touched: set[str] = set()  # in a dry run, the memories and facts that its writes named
        self.has_more = False
        self.is_guarded = False
        self._job = job
        self._run = run
        self.arrivals: int = space["arrivals"]
        self.tries_the_parked = False
        self._in_hand: tuple[str, list[int]] | None = None  # a cursor, and the arrivals that are being worked on
        self._singly_until: dict[str, int] = {}
        self._failed: list[int] = []

    def commit(self, work: Callable[[Transaction], Counts], *, is_last: bool = False) -> Counts:
        """The cursors are saved with it. After the last, a run that is cut off and continued skips this space."""

        def fenced(transaction: Transaction) -> Counts:
            transaction.on_write = self._note_touched if self.is_dry_run else None
            counts = work(transaction)
            if self._run and not self.is_dry_run:
                self._run.lease.keep(transaction)
                cursors = self.cursors | ({"finished_run": self._run.id} if is_last else {})
                transaction.run("reflect/save_cursors", space=self.space, job=self._job, cursors=cursors)
            return counts

        counts = self.graph.write(self.space, fenced, roll_back=self.is_dry_run)
        self.counts.update(counts)
        self._committed, self._in_hand = dict(self.cursors), None
        return counts

    def rewind(self) -> None:
        """After a failure, so that a later commit does not save a cursor past work that was never done."""
        self.cursors = dict(self._committed)

    def keep_lease(self) -> None:
        if self._run:
            self._run.lease.keep(self.graph)

    def ask(self, messages: list[dict[str, str]], schema: dict[str, Any], key: str) -> dict[str, Any]:
        assert self.model is not None
        self.keep_lease()  # a model can be slow
        return self.model.ask(messages, schema, key)

    def new(self, kind: Kind, cursor: str, after_stage: str, most: int = MOST_ITEMS) -> Iterator[list[str]]:
        """Batches of what has arrived since the cursor and been through a stage. Commit once for each batch."""
        for arrival in self.cursors.get(f"{PARKED}{cursor}", []) if self.tries_the_parked else ():
            if arrival not in self._failed:
                rows = [row for row in self._page(kind, arrival - 1, 1, []) if row["arrival"] == arrival]
                self._hand_out(cursor, [arrival])
                yield [row["id"] for row in rows]
        while self.cursors.get(cursor, 0) < self.arrivals:
            rows = self._page(kind, self.cursors.get(cursor, 0), min(self._batch(cursor), most), [after_stage])
            ready = list(takewhile(lambda row: not row["awaits"], rows))
            if rows and not ready:
                self.has_more = True
            if not ready:
                return
            self.cursors[cursor] = ready[-1]["arrival"]
            self._hand_out(cursor, [row["arrival"] for row in ready])
            yield [row["id"] for row in ready]
            if (most := most - len(ready)) <= 0:
                self.has_more |= bool(self._page(kind, self.cursors[cursor], 1, []))
                return

    def sweep(self, kind: Kind, most: int = MOST_ITEMS) -> Iterator[list[Row]]:
        """Batches of a round over everything, which each run takes further. Commit once for each batch."""
        while most > 0:
            rows = self._page(kind, self.cursors.get(kind, 0), size := self._batch(kind), ["embed"])
            if not rows and not self.cursors.get(kind):
                return
            self.cursors[kind] = rows[-1]["arrival"] if len(rows) == size else 0
            self._hand_out(kind, [row["arrival"] for row in rows])
            yield rows
            most = most - size if len(rows) == size else 0

    def get_past_a_failure(self) -> bool:
        """Whether the job can be run again: on the batch that failed one by one, or without the one that fails."""
        self.rewind()
        if not self._in_hand or len(self._failed) >= _MOST_PARKED or self.is_dry_run:
            return False
        (cursor, arrivals), self._in_hand = self._in_hand, None
        if len(arrivals) > 1:
            self._singly_until[cursor] = arrivals[-1]
            return True
        self._failed += arrivals
        self.cursors[cursor] = max(self.cursors.get(cursor, 0), *arrivals)
        self.cursors[f"{PARKED}{cursor}"] = sorted({*self.cursors.get(f"{PARKED}{cursor}", ()), *arrivals})
        self.commit(lambda _: {"parked": 1})
        return True

    def _note_touched(self, parameters: Row) -> None:
        self.touched.update(found[0] for found in AN_ID.finditer(str(parameters)) if found[1] != "c")

    def _batch(self, cursor: str) -> int:
        return 1 if self.cursors.get(cursor, 0) < self._singly_until.get(cursor, 0) else _BATCH

    def _hand_out(self, cursor: str, arrivals: list[int]) -> None:
        """If they are committed, they are parked no more."""
        self._in_hand = (cursor, arrivals) if arrivals else None
        if parked := self.cursors.get(f"{PARKED}{cursor}"):
            self.cursors[f"{PARKED}{cursor}"] = [each for each in parked if each not in arrivals]

    def _page(self, kind: Kind, after: int, limit: int, stages: list[str]) -> list[Row]:
        return self.graph.run(f"reflect/{kind}", space=self.space, after=after, limit=limit, stages=stages)


@dataclass(frozen=True)
class Job:
    run: Callable[[Task], None]
    interval: timedelta
    needs_model: bool = False
