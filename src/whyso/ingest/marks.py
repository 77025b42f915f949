"""Marks, and the threads that work through them. A mark says that one stage has yet to process one item."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Protocol

from whyso.graph.connection import Graph, Transaction
from whyso.graph.leases import Leases
from whyso.ingest.loop import Loop, as_bug, describe, is_permanent
from whyso.rules.identity import past_shelf

INDEXING_STAGES = ["link", "extract", "embed"]
BACKLOG_STAGES = [*INDEXING_STAGES, "notice", "compare", "unembed"]

log = logging.getLogger(__name__)

_BATCH_ITEMS = 128
_BATCH_CHARS = 100_000
_BATCH_SPACES = 16  # the rest are left for other replicas meanwhile
_FAILURES_THAT_MEAN_AN_OUTAGE = 3
_TRIES_BEFORE_PARKING = 6
_LONGEST_BACK_OFF, PARKED_FOR = 60, 3600  # seconds
_BETWEEN_LOOKS, _BETWEEN_ROUNDS = 0.25, 1.0  # seconds


@dataclass(frozen=True)
class Marked:
    """Times are epoch seconds."""

    id: str
    space: str
    text: str
    terms: str
    speaker: str | None
    metadata: str | None
    at: int | None
    recorded_at: int
    small_talk: bool
    again: bool  # it has been through this stage before
    is_replaced: bool

    @property
    def shelf(self) -> str:
        return past_shelf(self.space) if self.is_replaced else self.space

    @property
    def is_fact(self) -> bool:
        return self.id.startswith("f_")


Batch = Mapping[str, list[Marked]]  # by space


@dataclass(frozen=True)
class Backlog:
    items: int
    marks: int
    stages: list[str]
    error: str | None


class Stage(Protocol):
    name: str

    def prepare(self) -> None:
        """Raise if no item at all can be processed now."""

    def process(self, batch: Batch) -> None:
        """Do the work and clear the marks. A crash before that repeats it, so it must be idempotent."""


class Worker(Loop):
    def __init__(self, graph: Graph, stage: Stage, leases: Leases, on_progress: Callable[[], None]) -> None:
        super().__init__(stage.name)
        self.stage = stage
        self._graph = graph
        self._leases = leases
        self._on_progress = on_progress
        self.retries_until = monotonic() + _LONGEST_BACK_OFF
        self._is_called = self._has_news = False
        self._asked_at = self._succeeded_at = float("-inf")

    def wake(self) -> None:
        self._is_called = True
        super().wake()

    def call(self, is_awaited: bool) -> None:
        """There are marks for it. After a small batch it pays to let the next fill, unless someone is waiting."""
        is_free = not self._has_news and not self.problem
        if is_free and (is_awaited or monotonic() - self._asked_at >= _BETWEEN_ROUNDS):
            self.wake()

    def _work(self) -> bool:
        """True after a full batch."""
        self.stage.prepare()
        had_failed, self.problem = self.problem, None
        if not (self._is_called or self.has_more or had_failed):
            return False
        self._is_called, self._asked_at = False, monotonic()
        due = self._due()
        spaces, done = list(due), 0
        for start in range(0, len(spaces), _BATCH_SPACES):
            with ExitStack() as leases:
                wanted = spaces[start : start + _BATCH_SPACES]
                ours = [space for space in wanted if leases.enter_context(self._leases.taken(self.stage.name, space))]
                done += self._process_together({space: due[space] for space in ours})
        chars = sum(len(item.text) for items in due.values() for item in items)
        return done > 0 and (sum(map(len, due.values())) == _BATCH_ITEMS or chars >= _BATCH_CHARS)

    def _after_a_round(self) -> None:
        """Each waiter then counts its backlog, so a round that found nothing tells none."""
        if self._has_news or self.problem:
            self._has_news = False
            self._on_progress()

    def _due(self) -> dict[str, list[Marked]]:
        by_space = defaultdict(list)
        room = _BATCH_CHARS
        wanted = {"stage": self.stage.name, "elsewhere": self._leases.held_elsewhere(self.stage.name)}
        for row in self._graph.run("pending/due", **wanted, now=time.time(), limit=_BATCH_ITEMS):
            self._has_news = True
            if row["text"] is None and self.stage.name != "unembed":
                self._graph.write(row["space"], partial(self._clear_if_deleted, row["id"]))
            elif room > 0:
                row["text"] = row["text"] or ""
                item = Marked(**row)
                by_space[item.space].append(item)
                room -= len(item.text)
        return by_space

    def _clear_if_deleted(self, item: str, transaction: Transaction) -> None:
        """Under the space's lock: while a write is being committed, its marks can be found before its memories."""
        if transaction.run("pending/vanished", ids=[item]):
            transaction.run("pending/clear", stage=self.stage.name, ids=[item])

    def _process_together(self, batch: Batch) -> int:
        """If that fails, take each space alone, so that none is held up by another's failure or told of it."""
        if len(batch) > 1:
            if (error := self._attempt(batch)) is None:
                return sum(map(len, batch.values()))
            log.info("The %s stage will take each space alone: %s", self.stage.name, error, exc_info=as_bug(error))
        return sum(self._process(space, items) for space, items in batch.items())

    def _process(self, space: str, items: list[Marked]) -> int:
        """If the batch fails, try its items singly, so that a bad one holds up no other."""
        error = self._attempt({space: items})
        if error is None:
            return len(items)
        left = {item.id for item in items}
        failures_in_a_row = 0
        for item in random.sample(items, len(items)) if len(items) > 1 else ():
            if self._attempt({space: [item]}) is None:
                left.remove(item.id)
                failures_in_a_row = 0
            elif (failures_in_a_row := failures_in_a_row + 1) == _FAILURES_THAT_MEAN_AN_OUTAGE or self._stopping:
                break
        if not left:
            log.info("The %s stage had to take its items singly: %s", self.stage.name, error, exc_info=as_bug(error))
            return len(items)
        log.warning("The %s stage will retry %d: %s", self.stage.name, len(left), error, exc_info=as_bug(error))
        # During an outage everything fails, and nothing is to be parked.
        is_their_fault = is_permanent(error) or monotonic() - self._succeeded_at < _LONGEST_BACK_OFF / 4
        parking = {"after": _TRIES_BEFORE_PARKING if is_their_fault else None, "parked_for": PARKED_FOR}
        failure = {"ids": list(left), "now": time.time(), "error": describe(error), "longest": _LONGEST_BACK_OFF}
        self._graph.run("pending/postpone", stage=self.stage.name, **failure, **parking)
        self.retries_until = monotonic() + 2 * _LONGEST_BACK_OFF
        return len(items) - len(left)

    def _attempt(self, batch: Batch) -> Exception | None:
        try:
            self.stage.process(batch)
        except Exception as error:  # noqa: BLE001 - the caller logs it and records it on the marks
            return error
        self._succeeded_at = monotonic()
        return None


class Dispatcher(Loop):
    """One query tells it which stages have work, so that the others need not ask."""

    def __init__(self, graph: Graph, workers: Sequence[Worker], leases: Leases) -> None:
        super().__init__("dispatch", idle_seconds=_BETWEEN_LOOKS)
        self._graph = graph
        self._workers = {worker.name: worker for worker in workers}
        self._leases = leases
        self._asked_at = float("-inf")
        self._found_some = False

    def _work(self) -> bool:
        if self._found_some or self.problem or self._may_have_work():
            self._asked_at = monotonic()
            due = self._graph.run("pending/due_stages", stages=list(self._workers), now=time.time())
            self._found_some = bool(due)
            for row in due:
                self._workers[row["stage"]].call(is_awaited=False)
        return False

    def _may_have_work(self) -> bool:
        """Marks come from writes, and fall due when they are retried. So an idle service asks only now and then."""
        now = monotonic()
        may_come = self._leases.are_shared or any(now < each.retries_until for each in self._workers.values())
        patience = _BETWEEN_ROUNDS if may_come else _LONGEST_BACK_OFF
        return self._graph.written_at >= self._asked_at or now - self._asked_at >= patience
