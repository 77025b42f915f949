"""The stages that keep vectors: one for each passage, edges to the nearest, and none for what is erased."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from whyso.graph.connection import Graph, Transaction
from whyso.graph.edges import add_associations
from whyso.ingest.loop import Loop
from whyso.ingest.marks import Batch, Marked
from whyso.language.passages import passages_of
from whyso.model.errors import WhysoError
from whyso.rules import tiers
from whyso.rules.tiers import Association
from whyso.vectors.embedder import Embedder
from whyso.vectors.index import VectorIndex
from whyso.vectors.store import Point, Scope, VectorStore

_NEAREST = 8
_WINDOW = 4096
_BULK = 32  # items in a batch


class NearestItems:
    """A search reads the whole space, so a bulk import into a large one looks only at what it brought just before."""

    def __init__(self, store: VectorStore, size_of: Callable[[str], int]) -> None:
        self._size_of = size_of
        self._store = store
        self._window: tuple[str, list[str], np.ndarray] | None = None

    def cosines(self, space: str, points: list[Point]) -> list[dict[str, float]]:
        if len(points) >= _BULK and self._size_of(space) > _WINDOW:
            return self._among_recent(space, points)
        found = self._store.search([point.vector for point in points], Scope(space), _NEAREST)
        return [{match.item: match.cosine for match in reversed(matches)} for matches in found]  # the best passage wins

    def _among_recent(self, space: str, points: list[Point]) -> list[dict[str, float]]:
        new = np.array([point.vector for point in points], dtype=np.float32)
        items, vectors = [point.item for point in points], new
        if self._window and self._window[0] == space:
            items, vectors = (self._window[1] + items)[-_WINDOW:], np.concatenate([self._window[2], new])[-_WINDOW:]
        self._window = space, items, vectors
        cosines = new @ vectors.T
        nearest = np.argpartition(-cosines, _NEAREST, axis=1)[:, :_NEAREST]
        return [{items[n]: float(row[n]) for n in best} for row, best in zip(cosines, nearest, strict=True)]


class EmbedStage:
    name = "embed"

    def __init__(self, graph: Graph, index: VectorIndex, similar_cosine: float, compares: bool) -> None:
        self._compares = compares
        self._graph = graph
        self._index = index
        self._nearest = NearestItems(index.store, self._size_of)
        self._similar_cosine = similar_cosine

    def prepare(self) -> None:
        self._index.open()
        self._index.embedder()

    def process(self, batch: Batch) -> None:
        """One upsert for all its spaces, since the embedded store holds up every other thread while it syncs."""
        items = [item for own in batch.values() for item in own]
        with self._index.writing:
            embedder = self._index.embedder()
            points = points_of(embedder, items)
            self._index.store.upsert(points)
            for space, own in batch.items():
                to_link = {i.id for i in own if not i.small_talk and not i.again and embedder.understands(i.text)}
                edges = self._associations(space, [p for p in points if p.passage == 0 and p.item in to_link])
                self._graph.write(space, partial(self._commit, space, own, edges))
            erased_meanwhile = self._graph.run("pending/vanished", ids=[item.id for item in items])
            self._index.delete([row["id"] for row in erased_meanwhile])

    def _commit(self, space: str, items: list[Marked], edges: list[Association], transaction: Transaction) -> None:
        add_associations(transaction, space, edges)
        facts = [item.id for item in items if item.is_fact and self._compares]
        transaction.run("pending/pass_on", stage=self.name, ids=[item.id for item in items], next="compare", some=facts)
        if memories := [item.id for item in items if not item.is_fact and not item.is_replaced]:
            transaction.run("pending/replaced_meanwhile", ids=memories)
        self._index.note_change(transaction, [item.id for item in items])

    def _size_of(self, space: str) -> int:
        [counts] = self._graph.run("store/count", space=space)
        return int(counts["memories"] + counts["facts"])

    def _associations(self, space: str, points: list[Point]) -> list[Association]:
        if not points:
            return []
        nearest = self._nearest.cosines(space, points)
        return [
            edge
            for point, cosines in zip(points, nearest, strict=True)
            for edge in tiers.associate_by_vector(point.item, cosines, self._similar_cosine)
        ]


def points_of(embedder: Embedder, items: list[Marked]) -> list[Point]:
    passages = [(item, number, text) for item in items for number, text in enumerate(passages_of(item.text))]
    vectors = embedder.embed_documents([text for _, _, text in passages])
    return [
        Point(item.id, number, item.shelf, item.at, item.recorded_at, vector.tolist())
        for (item, number, _), vector in zip(passages, vectors, strict=True)
    ]


class UnembedStage:
    name = "unembed"

    def __init__(self, graph: Graph, index: VectorIndex) -> None:
        self._graph = graph
        self._index = index

    def prepare(self) -> None:
        """It needs no embedder."""

    def process(self, batch: Batch) -> None:
        ids = [item.id for items in batch.values() for item in items]
        with self._index.writing:
            # One that has been stored anew keeps its vectors.
            self._index.delete([row["id"] for row in self._graph.run("pending/vanished", ids=ids)])
            self._index.note_change(self._graph, ids)
            self._graph.run("pending/clear", stage=self.name, ids=ids)


class Follower(Loop):
    """It keeps this replica's embedded index in step with what the other replicas embed and erase."""

    def __init__(self, graph: Graph, index: VectorIndex) -> None:
        super().__init__("follow")
        self._graph = graph
        self._index = index

    def start(self) -> None:
        if self._index.log:
            super().start()

    def behind(self) -> int:
        """How many items it knows to be waiting."""
        unread = self._index.log.unread() if self._index.log and not self._index.problem else None
        return len(unread.ids) + unread.has_more if unread else 0

    def catch_up(self) -> None:
        """A failure is left to its own thread, to retry and to report."""
        with suppress(WhysoError):
            while not self.problem and not self._stopping and self.behind():
                self._work()

    def _work(self) -> bool:
        index = self._index
        assert index.log is not None
        with index.writing:
            if index.problem:
                return False
            if not (unread := index.log.unread()):
                index.rebuild()
                return False
            items = [Marked(**row) for row in self._graph.run("replicas/items", ids=unread.ids)] if unread.ids else []
            index.delete(list(set(unread.ids) - {item.id for item in items}))
            if items:
                index.store.upsert(points_of(index.embedder(), items))
            index.log.advance(unread.up_to)
        return unread.has_more
