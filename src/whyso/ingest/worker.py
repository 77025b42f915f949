"""A thread that works through one stage's marks."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from whyso.graph.connection import Graph, Transaction
from whyso.graph.leases import Leases
from whyso.ingest.loop import Loop, as_bug, describe
from whyso.ingest.marks import Batch, Marked, Stage

log = logging.getLogger(__name__)

_BATCH_ITEMS = 128
_BATCH_CHARS = 100_000
_BATCH_SPACES = 16  # the rest are left for other replicas meanwhile
_FAILURES_THAT_MEAN_AN_OUTAGE = 3


class Worker(Loop):
    def __init__(self, graph: Graph, stage: Stage, leases: Leases, on_progress: Callable[[], None]) -> None:
        super().__init__(stage.name, on_progress)
        self.stage = stage
        self._graph = graph
        self._leases = leases

    def _work(self) -> bool:
        """True after a full batch. After a small one it pays to let the next fill, unless someone is waiting."""
        self.stage.prepare()
        self.problem = None
        due = self._due()
        spaces, done = list(due), 0
        for start in range(0, len(spaces), _BATCH_SPACES):
            with ExitStack() as leases:
                wanted = spaces[start : start + _BATCH_SPACES]
                ours = [space for space in wanted if leases.enter_context(self._leases.taken(self.stage.name, space))]
                done += self._process_together({space: due[space] for space in ours})
        chars = sum(len(item.text) for items in due.values() for item in items)
        return done > 0 and (sum(map(len, due.values())) == _BATCH_ITEMS or chars >= _BATCH_CHARS)

    def _due(self) -> dict[str, list[Marked]]:
        by_space = defaultdict(list)
        room = _BATCH_CHARS
        wanted = {"stage": self.stage.name, "elsewhere": self._leases.held_elsewhere(self.stage.name)}
        for row in self._graph.run("pending/due", **wanted, now=time.time(), limit=_BATCH_ITEMS):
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
        self._graph.run(
            "pending/postpone", stage=self.stage.name, ids=list(left), now=time.time(), error=describe(error)
        )
        return len(items) - len(left)

    def _attempt(self, batch: Batch) -> Exception | None:
        try:
            self.stage.process(batch)
        except Exception as error:  # noqa: BLE001 - the caller logs it and records it on the marks
            return error
        return None
