"""When the chat model reads what: in batches as a conversation goes on, whole when it ends, or on request."""

import logging
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from whyso.graph.connection import Graph, Queries, Row, Transaction
from whyso.graph.leases import Leases
from whyso.ingest.enrich.judgements import MOST_JUDGEMENTS
from whyso.ingest.enrich.proposals import MOST_CHARS_READ, starts_of_parts
from whyso.ingest.loop import Loop, as_bug, describe
from whyso.llm.allowance import Allowance, AllowanceSpentError
from whyso.model.errors import SetupError
from whyso.model.operations import Enriched, EnrichRequest, ModelStatus, Progress
from whyso.model.settings import Settings
from whyso.vectors.index import VectorIndex

log = logging.getLogger(__name__)

_BATCH_TURNS = 10
_WHOLE_BATCH_TURNS = 30
_MOST_ATTEMPTS = 5
_MOST_CALLS_PER_BATCH = 3 + MOST_JUDGEMENTS  # facts, their dates, names


class ModelReader(Loop):
    """With no chat model set, it marks nothing and never runs."""

    def __init__(self, graph: Graph, index: VectorIndex, settings: Settings, leases: Leases) -> None:
        super().__init__("model")
        self.is_set = settings.chat_model is not None
        self._graph = graph
        self._index = index
        self._leases = leases
        self._settings = settings
        self._allowance = Allowance(graph, settings)

    def start(self) -> None:
        if self.is_set:
            super().start()

    def mark_live(self, transaction: Transaction, ids: list[str]) -> None:
        self._mark(transaction, ids, due=time.time() + self._settings.llm_batch_seconds, whole=False)

    def mark_whole(self, space: str, ids: Sequence[str]) -> None:
        for start in range(0, len(ids), 5000):
            self._graph.write(space, partial(self._mark, ids=ids[start : start + 5000], due=time.time(), whole=True))
        self.wake()

    def end_session(self, space: str, session: str) -> None:
        def end(transaction: Transaction) -> None:
            for row in transaction.run("model/end_session", id=session):
                self._mark(transaction, row["ids"], due=0, whole=True)

        self._graph.write(space, end)
        self.wake()

    def read_now(self, ids: Sequence[str]) -> tuple[int, list[str]]:
        """How many are left unread, and why."""
        self._graph.run("model/hurry", ids=list(ids))
        *_, backlog = self._watch(ids=list(ids), space=None)
        return backlog["waiting"], self._obstacles(backlog)

    def enrich(self, request: EnrichRequest) -> Iterator[Progress | Enriched]:
        if not self.is_set:
            raise SetupError("No chat model is set.", "Set llm_base_url and llm_model, then run `whyso down`.")
        rows = self._graph.run("model/unread", space=request.space)
        sessions, batches = [row["ids"] for row in rows], sum(_batches_for(row["sizes"]) for row in rows)
        total = sum(map(len, sessions))
        result = Enriched(
            memories=total, fewest_calls=batches, most_calls=batches * _MOST_CALLS_PER_BATCH, waiting=total
        )
        if request.confirm:
            self.mark_whole(request.space, [memory for ids in sessions for memory in ids])
            for backlog in self._watch(ids=None, space=request.space):
                yield Progress(stage="Reading", done=max(total - backlog["waiting"], 0), total=total)
            result.started, result.waiting, result.warnings = True, backlog["waiting"], self._obstacles(backlog)
        yield result

    def status(self) -> tuple[ModelStatus | None, list[str]]:
        if not self._settings.chat_model:
            return None, []
        backlog, use = self._graph.run("model/backlog", space=None, ids=None)[0], self._allowance.use()
        return ModelStatus(name=self._settings.chat_model, **backlog, **use), self._obstacles(backlog)

    def _mark(self, graph: Queries, ids: Sequence[str], due: float, whole: bool) -> None:
        if self.is_set and ids:
            graph.run("model/mark", ids=list(ids), due=due, whole=whole)

    def _watch(self, ids: list[str] | None, space: str | None) -> Iterator[Row]:
        """Until each has had one try, or none can be made."""
        self.problem = None
        while True:
            backlog = self._graph.run("model/backlog", space=space, ids=ids)[0]
            yield backlog
            if not backlog["untried"] or self.problem or self._stopping:
                return
            self.wake()
            time.sleep(0.1 if ids else 0.5)

    def _obstacles(self, backlog: Row) -> list[str]:
        causes = [describe(self.problem)] if self.problem and backlog["waiting"] else []
        if backlog["parked"]:
            causes.append(
                f"{backlog['error']} {backlog['parked']} memories are parked; `whyso enrich` tries them again."
            )
        elif backlog["error"]:
            causes.append(f"{backlog['error']} It will be tried again.")
        return causes

    def _work(self) -> bool:
        for session in self._graph.run("model/ended_sessions", now=time.time()):
            self.end_session(session["space"], session["id"])
        if not self._next_batch():
            return False
        self._allowance.check()
        # One replica reads at a time, and looks again once it may, so that no batch is paid for twice.
        with self._leases.taken(self.name, "", _MOST_CALLS_PER_BATCH * self._settings.llm_timeout_seconds) as lease:
            if marks := self._next_batch() if lease else []:
                fit = _how_many_fit([mark["chars"] for mark in marks])
                self._read(marks[: max(fit >> marks[0]["attempts"], 1)])  # it may have been too much for the model
        return lease is not None

    def _next_batch(self) -> list[Row]:
        return self._graph.run("model/next_batch", now=time.time(), batch=_BATCH_TURNS, whole_batch=_WHOLE_BATCH_TURNS)

    def _read(self, marks: list[Row]) -> None:
        from whyso.ingest.enrich.batch import Batch

        try:
            Batch(self._graph, self._index, self._allowance, self._settings, marks).run()
        except AllowanceSpentError:
            raise
        except Exception as error:
            log.warning(
                "The model's reading of %d memories failed: %s", len(marks), describe(error), exc_info=as_bug(error)
            )
            retry = {"now": time.time(), "seconds": self._settings.llm_retry_seconds, "most": _MOST_ATTEMPTS}
            self._graph.run("model/postpone", ids=[mark["id"] for mark in marks], error=describe(error), **retry)


def _how_many_fit(sizes: Sequence[int]) -> int:
    """A message that is too long for one call goes alone, and is read in parts."""
    return sum(total <= MOST_CHARS_READ for total in accumulate(sizes[:_WHOLE_BATCH_TURNS])) or 1


def _batches_for(sizes: Sequence[int]) -> int:
    batches = start = 0
    while start < len(sizes):
        batches += len(starts_of_parts(sizes[start]))
        start += _how_many_fit(sizes[start : start + _WHOLE_BATCH_TURNS])
    return batches
