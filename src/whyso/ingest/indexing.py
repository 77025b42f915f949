"""The background stages together: waking them, and waiting for them."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from time import monotonic, sleep

from whyso.graph.connection import Graph
from whyso.graph.work_leases import WorkLeases
from whyso.ingest.follower import Follower
from whyso.ingest.loop import describe
from whyso.ingest.marks import BACKLOG_STAGES, Backlog, Stage
from whyso.ingest.worker import Worker
from whyso.model.errors import SetupError

_PATIENCE_SECONDS = 6  # long enough for three retries


class Indexing:
    def __init__(self, graph: Graph, stages: Sequence[Stage], leases: WorkLeases, follower: Follower) -> None:
        self.follower = follower
        self._graph = graph
        self._progress = threading.Condition()
        self._asking = threading.Lock()
        self._rounds = 0
        self._stopping = False
        self._workers = [Worker(graph, stage, leases, self._note_progress) for stage in stages]

    def start(self) -> None:
        for loop in (*self._workers, self.follower):
            loop.start()

    def stop(self) -> None:
        self._stopping = True
        for loop in (*self._workers, self.follower):
            loop.stop()

    def wake(self) -> None:
        for worker in self._workers:
            worker.wake()

    @property
    def is_in_bulk(self) -> bool:
        return any(worker.has_more for worker in self._workers)

    def backlog(self, space: str | None = None, arrival: int | None = None) -> Backlog:
        return Backlog(**self._graph.run("pending/backlog", stages=BACKLOG_STAGES, space=space, arrival=arrival)[0])

    def backlog_of(self, ids: Sequence[str]) -> Backlog:
        return Backlog(**self._graph.run("pending/backlog_of", stages=BACKLOG_STAGES, ids=list(set(ids)))[0])

    def obstacles(self, backlog: Backlog) -> list[str]:
        stalled = [worker.problem for worker in self._workers if worker.stage.name in backlog.stages]
        causes = [describe(problem) for problem in (*stalled, self.follower.problem) if problem] + [backlog.error]
        return list(dict.fromkeys(cause for cause in causes if cause))

    def wait_for(self, ids: Sequence[str]) -> Backlog:
        def in_turn() -> Backlog:
            with self._asking:  # or many who wait would crowd out the work that they wait for
                return self.backlog_of(ids)

        return deque(self.watch(in_turn), maxlen=1).pop()

    def watch(self, measure: Callable[[], Backlog]) -> Iterator[Backlog]:
        """Yield the backlog until it is empty, or something is failing and it has stopped shrinking."""
        began = shrank_at = monotonic()
        fewest = None
        self.wake()
        while True:
            rounds, asked_at = self._rounds, monotonic()
            backlog = measure()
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
                if worker.name in backlog.stages and not worker.problem and not backlog.error:
                    worker.wake()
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
