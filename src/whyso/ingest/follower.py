"""Keeping this replica's embedded index in step with what the other replicas embed and erase."""

from contextlib import suppress

from whyso.graph.connection import Graph
from whyso.ingest.embed import points_of
from whyso.ingest.loop import Loop
from whyso.ingest.marks import Marked
from whyso.model.errors import WhysoError
from whyso.vectors.index import VectorIndex


class Follower(Loop):
    def __init__(self, graph: Graph, index: VectorIndex) -> None:
        super().__init__("follow", lambda: None)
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
