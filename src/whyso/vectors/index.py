"""The embedder and the vector store as a pair that is known to fit the graph."""

import threading
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from whyso.graph.connection import Graph, Queries
from whyso.graph.migrations import describe_store
from whyso.model.errors import SetupError, UnavailableError, WhysoError
from whyso.model.home import write_private
from whyso.vectors.embedder import Embedder
from whyso.vectors.store import IndexLabel, VectorStore

_CHANGES_KEPT = 20_000  # a replica that falls further behind rebuilds its index
_CHANGES_READ = 200
_ITEMS_AT_ONCE = 128

_PROBE = "A quiet harbour, seven blue kettles and a letter about last year's budget."
_SAME_MODEL_COSINE = 0.95  # 8-bit arithmetic differs a little between processors


class Unread(NamedTuple):
    ids: list[str]
    up_to: int
    has_more: bool


class IndexLog:
    """The cursor is kept beside the index. An older one is harmless: it only repeats work."""

    def __init__(self, graph: Graph, folder: Path, holder: str) -> None:
        self._graph = graph
        self._file = folder / "cursor"
        self._holder = holder
        saved = self._file.read_bytes() if self._file.exists() else b""
        self._cursor = int(saved) if saved.isdigit() else 0

    def append(self, graph: Queries, ids: Sequence[str]) -> None:
        graph.run("replicas/log_change", ids=list(ids), by=self._holder, kept=_CHANGES_KEPT)

    def unread(self) -> Unread | None:
        """None if the log no longer reaches back to the cursor, or the graph has been put back in time."""
        cursor = self._cursor  # the follower may move it while another thread asks
        log = self._graph.run("replicas/changes", after=cursor, by=self._holder, limit=_CHANGES_READ)[0]
        if log["last"] < cursor or (log["changes"] and log["changes"][0][0] != cursor + 1):
            return None
        ids, up_to = list[str](), cursor
        for number, changed in log["changes"]:
            if len(ids) < _ITEMS_AT_ONCE:
                ids, up_to = ids + changed, number
        return Unread(list(dict.fromkeys(ids)), up_to, up_to < log["last"])

    def skip_all(self) -> None:
        self.advance(self._graph.run("replicas/changes", after=0, by=self._holder, limit=0)[0]["last"])

    def advance(self, cursor: int) -> None:
        if cursor != self._cursor or not self._file.exists():
            self._file.parent.mkdir(mode=0o700, exist_ok=True)
            write_private(self._file, str(cursor))
            self._cursor = cursor


class EmbedderChangedError(SetupError):
    pass


class VectorIndex:
    def __init__(
        self, graph: Graph, store: VectorStore, load_embedder: Callable[[], Embedder], log: IndexLog | None = None
    ) -> None:
        self.store = store
        self.log = log  # if other replicas may have indexes of their own
        self.writing = threading.RLock()  # a rebuild must not fall between an upsert and clearing its marks
        self.problem: WhysoError | None = UnavailableError("The vector index is not open yet.")
        self._graph = graph
        self._load_embedder = load_embedder
        self._embedder: Embedder | None = None

    def embedder(self) -> Embedder:
        """Raises unless its vectors can be compared with the stored ones."""
        if problem := self.problem:
            raise type(problem)(problem.message, problem.remedy)
        assert self._embedder is not None
        return self._embedder

    def open(self) -> None:
        """Try to become usable. A missing index, or one that followed another graph, is rebuilt."""
        with self.writing:
            if isinstance(self.problem, EmbedderChangedError) or (self.problem is None and self.store.is_sound()):
                return
            try:
                self._open()
            except WhysoError as error:
                self.problem = error

    def delete(self, items: Sequence[str]) -> None:
        """This works without an embedder, so that erasing never waits for one."""
        with self.writing:
            if items and (self.problem is None or self.store.open()):
                self.store.delete(items)

    def note_change(self, graph: Queries, items: Sequence[str]) -> None:
        if self.log and items:
            self.log.append(graph, items)

    def rebuild(self) -> int:
        """Empty the index and mark everything for embedding; returns how many were marked."""
        with self.writing:
            return self._rebuild(self._new_label())

    def _open(self) -> None:
        wanted, stored = self._new_label(), self.store.open()
        if stored is None or stored.id not in (describe_store(self._graph).vector_index or "").split():
            self._rebuild(wanted)
        elif not _same_model(stored, wanted):
            raise EmbedderChangedError(
                f"The embedding model has changed: the stored vectors are from {_describe(stored)}, and it is now "
                f"{'another ' * (stored.embedder == wanted.embedder)}{_describe(wanted)}. "
                "Writes are kept, and recall works by keyword only.",
                "Run `whyso reindex` to embed everything again, or change the setting back.",
            )
        self.problem = None

    def _rebuild(self, label: IndexLabel) -> int:
        # The graph learns the new id last, so an interrupted rebuild starts over at the next open.
        self.problem = UnavailableError("The vector index is being rebuilt.")
        self.store.recreate(label)
        if self.log:
            self.log.skip_all()
        marked = self._graph.run("pending/mark_all_for_embedding", now=time.time())[0]["marked"]
        self._graph.run("store/set_vector_index", vector_index=label.id, is_one_of_many=self.log is not None)
        self.problem = None
        return int(marked)

    def _new_label(self) -> IndexLabel:
        self._embedder = self._embedder or self._load_embedder()
        probe = self._embedder.embed_documents([_PROBE])[0]
        return IndexLabel(id=uuid.uuid4().hex, embedder=self._embedder.name, probe=probe.tolist())


def _same_model(first: IndexLabel, second: IndexLabel) -> bool:
    """The name is not enough: an endpoint can put another model behind it."""
    return (
        first.embedder == second.embedder
        and len(first.probe) == len(second.probe)
        and float(np.dot(first.probe, second.probe)) >= _SAME_MODEL_COSINE
    )


def _describe(label: IndexLabel) -> str:
    return f"{label.embedder} ({len(label.probe)} dimensions)"
