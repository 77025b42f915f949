"""Copying one database into an empty one. What was deleted from the first leaves no trace in the second."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC

from neo4j.time import DateTime

from whyso.graph.connection import Graph, Row
from whyso.model.errors import UnavailableError

_BATCH_ROWS = 2000
_BATCH_CHARS = 2_000_000


def copy_graph(source: Graph, target: Graph, on_progress: Callable[[int, int], None]) -> None:
    census = source.run("compact/census")
    total, done = sum(row["count"] for row in census), 0
    copied: dict[str, str] = {}
    for rows in batches(source.stream("compact/read_nodes")):
        copied |= {row["old"]: row["new"] for row in target.run("compact/write_nodes", rows=rows)}
        on_progress(done := done + len(rows), total)
    for rows in batches(source.stream("compact/read_edges")):
        moved = [row | {"source": copied[row["source"]], "target": copied[row["target"]]} for row in rows]
        target.run("compact/write_edges", rows=moved)
        on_progress(done := done + len(rows), total)
    for row in source.run("compact/schema"):
        target.run_statement(row["statement"])
    target.run("store/await_indexes")
    if target.run("compact/census") != census or source.run("compact/census") != census:
        raise UnavailableError("The copy differs from the store, so it was thrown away.", "Nothing was changed.")


def _as_stored(value: object) -> object:
    """The driver reads an offset of zero as the zone named UTC, which Neo4j would then print differently."""
    is_utc = isinstance(value, DateTime) and getattr(value.tzinfo, "zone", None) == "UTC"
    return value.replace(tzinfo=UTC) if isinstance(value, DateTime) and is_utc else value


def batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    chars = 0
    for row in rows:
        batch.append(row | {"properties": {key: _as_stored(value) for key, value in row["properties"].items()}})
        chars += sum(len(value) for value in row["properties"].values() if isinstance(value, str))
        if len(batch) == _BATCH_ROWS or chars > _BATCH_CHARS:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch
