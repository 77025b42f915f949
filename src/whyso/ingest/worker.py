"""A thread that works through one stage's marks."""

import logging
import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable

from whyso.graph.connection import Graph
from whyso.ingest.marks import Marked, Stage
from whyso.model.errors import WhysoError

log = logging.getLogger(__name__)

_BATCH_ITEMS = 128
_BATCH_CHARS = 100_000
_IDLE_SECONDS = 1.0
_LONGEST_PAUSE = 30.0
_FAILURES_THAT_MEAN_AN_OUTAGE = 3


class Worker:
    def __init__(self, graph: Graph, stage: Stage, on_progress: Callable[[], None]) -> None:
        self.stage = stage
        self.problem: Exception | None = None  # why the whole stage stands still
        self._graph = graph
        self._on_progress = on_progress
        self._woken = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name=stage.name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        if self._thread.is_alive():
            self._thread.join(timeout=10)

    def _run(self) -> None:
        pause = _IDLE_SECONDS
        while not self._stopping:
            self._woken.clear()
            try:
                has_more = self._work()
            except Exception as error:
                if str(error) != str(self.problem):
                    log.error("The %s stage stands still: %s", self.stage.name, error, exc_info=_is_bug(error))
                self.problem, has_more, pause = error, False, min(pause * 2, _LONGEST_PAUSE)
            else:
                self.problem, pause = None, _IDLE_SECONDS
            self._on_progress()
            if not has_more:
                self._woken.wait(pause)

    def _work(self) -> bool:
        """True after a full batch. After a small one it pays to let the next fill, unless someone is waiting."""
        self.stage.prepare()
        self.problem = None
        due = self._due()
        done = sum(self._process(space, items) for space, items in due.items())
        chars = sum(len(item.text) for items in due.values() for item in items)
        return done > 0 and (sum(map(len, due.values())) == _BATCH_ITEMS or chars >= _BATCH_CHARS)

    def _due(self) -> dict[str, list[Marked]]:
        by_space = defaultdict(list)
        room = _BATCH_CHARS
        for row in self._graph.run("pending/due", stage=self.stage.name, now=time.time(), limit=_BATCH_ITEMS):
            if row["text"] is None:  # deleted by hand, in Neo4j Browser
                self._graph.run("pending/clear", stage=self.stage.name, ids=[row["id"]])
            elif room > 0:
                by_space[row["space"]].append(Marked(**row))
                room -= len(row["text"])
        return by_space

    def _process(self, space: str, items: list[Marked]) -> int:
        """If the batch fails, try its items singly, so that a bad one holds up no other."""
        error = self._attempt(space, items)
        if error is None:
            return len(items)
        left = {item.id for item in items}
        failures_in_a_row = 0
        for item in random.sample(items, len(items)) if len(items) > 1 else ():
            if self._attempt(space, [item]) is None:
                left.remove(item.id)
                failures_in_a_row = 0
            elif (failures_in_a_row := failures_in_a_row + 1) == _FAILURES_THAT_MEAN_AN_OUTAGE or self._stopping:
                break
        log.warning("The %s stage will retry %d: %s", self.stage.name, len(left), error, exc_info=_is_bug(error))
        self._graph.run(
            "pending/postpone", stage=self.stage.name, ids=list(left), now=time.time(), error=describe(error)
        )
        return len(items) - len(left)

    def _attempt(self, space: str, items: list[Marked]) -> Exception | None:
        try:
            self.stage.process(space, items)
        except Exception as error:  # noqa: BLE001 - the caller logs it and records it on the marks
            return error
        return None


def describe(error: Exception) -> str:
    return str(error) if isinstance(error, WhysoError) else f"An unexpected {type(error).__name__}; see the log."


def _is_bug(error: Exception) -> Exception | None:
    return None if isinstance(error, WhysoError) else error
