"""The log by which replicas that each have an embedded index learn what the others have embedded or erased."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from whyso.graph.connection import Graph, Queries
from whyso.model.home import write_private

_CHANGES_KEPT = 20_000  # a replica that falls further behind rebuilds its index
_CHANGES_READ = 200
_ITEMS_AT_ONCE = 128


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
        log = self._graph.run("replicas/changes", after=self._cursor, by=self._holder, limit=_CHANGES_READ)[0]
        if log["last"] < self._cursor or (log["changes"] and log["changes"][0][0] != self._cursor + 1):
            return None
        ids, up_to = list[str](), self._cursor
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
