"""The background stages together: waking them, and waiting for them."""

import threading
from collections.abc import Generator, Iterator, Sequence
from time import monotonic, sleep, time
from typing import NamedTuple

from whyso.graph.connection import Graph
from whyso.graph.leases import Leases
from whyso.ingest.embed import Follower
from whyso.ingest.enrich.reader import ModelReader
from whyso.ingest.loop import describe
from whyso.ingest.marks import BACKLOG_STAGES, PARKED_FOR, Backlog, Dispatcher, Stage, Worker
from whyso.model.errors import SetupError
from whyso.model.operations import Progress

_A_FEW = 20
_PATIENCE_SECONDS = 6  # long enough for three retries


class Awaited(NamedTuple):
    """These memories and facts; or else what a space received up to an arrival. Arrival 0 leaves out its imports."""

    ids: Sequence[str] | None = None
    space: str | None = None
    up_to: int = 0


EVERYTHING = Awaited()


class Unfinished(NamedTuple):
    """What a wait has had to leave, and what stands in its way."""

    items: int
    obstacles: list[str]


class Indexing:
    def __init__(
        self, graph: Graph, stages: Sequence[Stage], leases: Leases, follower: Follower, reader: ModelReader
    ) -> None:
        self.follower = follower
        self._graph = graph
        self._reader = reader
        self._progress = threading.Condition()
        self._asking = threading.Lock()
        self._rounds = 0
        self._stopping = False
        self._workers = [Worker(graph, stage, leases, self._note_progress) for stage in stages]
        self._dispatcher = Dispatcher(graph, self._workers, leases)

    def start(self) -> None:
        for loop in (*self._workers, self._dispatcher, self.follower, self._reader):
            loop.start()

    def stop(self) -> None:
        self._stopping = True
        for loop in (self._reader, self._dispatcher, *self._workers, self.follower):
            loop.stop()

    def wake(self) -> None:
        for worker in self._workers:
            worker.wake()

    @property
    def is_in_bulk(self) -> bool:
        return any(worker.has_more for worker in self._workers)

    def backlog(self, of: Awaited = EVERYTHING) -> Backlog:
        if of.ids is None:
            return Backlog(
                **self._graph.run("pending/backlog", stages=BACKLOG_STAGES, space=of.space, arrival=of.up_to)[0]
            )
        with self._asking:  # or many who wait would crowd out the work that they wait for
            return Backlog(**self._graph.run("pending/backlog_of", stages=BACKLOG_STAGES, ids=list(set(of.ids)))[0])

    def obstacles(self, backlog: Backlog) -> list[str]:
        stalled = [worker.problem for worker in self._workers if worker.stage.name in backlog.stages]
        stalled += [self._dispatcher.problem if backlog.items else None, self.follower.problem]
        causes = [describe(problem) for problem in stalled if problem] + [backlog.error]
        return list(dict.fromkeys(cause for cause in causes if cause))

    def parked(self) -> list[str]:
        return [
            f"The {row['stage']} stage keeps failing on {row['items']:,}, such as {', '.join(row['ids'])}. "
            f"They are stored, and are tried again each hour. {row['error']}"
            for row in self._graph.run("pending/parked", stages=BACKLOG_STAGES, now=time())
        ]

    def allow_for_the_clock(self) -> None:
        self._graph.run("pending/bring_forward", stages=BACKLOG_STAGES, latest=time() + PARKED_FOR + 1)

    def catch_up(self, space: str) -> None:
        """With the turns just spoken. It does not wait for a long backlog, or for one that is failing."""
        newest = self._graph.run("store/count", space=space)[0]["arrivals"]
        backlog = self.backlog(awaited := Awaited(space=space, up_to=newest))
        if 0 < backlog.items <= _A_FEW and not self.obstacles(backlog):
            self.wait(awaited)

    def wait(self, awaited: Awaited) -> Unfinished:
        waiting = self.follow(awaited)
        while True:
            try:
                next(waiting)
            except StopIteration as end:
                return Unfinished(*end.value)

    def follow(self, awaited: Awaited, stage: str = "", total: int = 0) -> Generator[Progress, None, Unfinished]:
        """`wait`, with its progress. Items that are awaited by id are read by the chat model too, if one is set."""
        for backlog in self._shrinking(awaited):
            yield Progress(stage=stage, done=max(total - backlog.items, 0), total=total)
        unread, obstacles = 0, list[str]()
        if awaited.ids and self._reader.is_set and {"extract", "notice"}.isdisjoint(backlog.stages):
            unread, obstacles = self._reader.read_now(awaited.ids)
            if not backlog.items:  # for the vectors of the model's facts
                *_, backlog = self._shrinking(awaited)
        return Unfinished(max(backlog.items, unread), self.obstacles(backlog) + obstacles)

    def _shrinking(self, awaited: Awaited) -> Iterator[Backlog]:
        """The backlog until it is empty, or something is failing and it has stopped shrinking."""
        began = shrank_at = monotonic()
        fewest = None
        for worker in (worker for worker in self._workers if worker.problem):
            worker.wake()
        while True:
            rounds, asked_at = self._rounds, monotonic()
            backlog = self.backlog(awaited)
            cost = monotonic() - asked_at
            if not backlog.items:
                self.follower.catch_up()  # another replica may have done the embedding
            yield backlog
            if fewest is None or backlog.marks < fewest:
                fewest, shrank_at = backlog.marks, monotonic()
            is_stuck = self.obstacles(backlog) and monotonic() - shrank_at > _PATIENCE_SECONDS
            if is_stuck or self._needs_a_person(backlog, began) or self._stopping:
                return
            if backlog.items > 1000:
                sleep(30 * cost)  # counting a long backlog must not slow the work on it
            for worker in self._workers:  # one stage makes work for another
                if worker.name in backlog.stages and not backlog.error:
                    worker.call(is_awaited=True)
            with self._progress:
                if self._rounds == rounds:
                    self._progress.wait(timeout=1)

    def _needs_a_person(self, backlog: Backlog, since: float) -> bool:
        """True of an empty backlog too. A problem met before `since` may have been mended, as by a reindex."""
        needed = [worker for worker in self._workers if worker.stage.name in backlog.stages]
        return all(worker.failed_at >= since and isinstance(worker.problem, SetupError) for worker in needed)

    def _note_progress(self) -> None:
        with self._progress:
            self._rounds += 1
            self._progress.notify_all()
