"""Qdrant Edge: the engine inside our own process."""

import logging
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import sleep
from typing import Any

import qdrant_edge as edge

from whyso.model.errors import UnavailableError
from whyso.model.home import require_room, write_private
from whyso.vectors.store import IndexLabel, Match, Point, Scope, point_id

log = logging.getLogger(__name__)

_PAYLOAD_INDEXES = {
    "space": edge.PayloadSchemaType.Keyword,
    "item": edge.PayloadSchemaType.Keyword,
    "at": edge.PayloadSchemaType.Float,
    "recorded_at": edge.PayloadSchemaType.Float,
}


class EmbeddedQdrant:
    """Searches exactly. Building an HNSW index would hold the GIL for minutes."""

    def __init__(self, folder: Path) -> None:
        self._label_file = folder / "label.json"
        self._folder = folder / "shard"
        self._shard: edge.EdgeShard | None = None
        self._has_failed = False
        self._lock = threading.RLock()

    def open(self) -> IndexLabel | None:
        with self._lock:
            self.close()
            if self._has_failed or not self._label_file.exists() or not any(self._folder.glob("segments/*")):
                return None
            # Damaged files can end the whole process. Without its label, the index is then not opened a second time.
            aside = self._label_file.replace(self._label_file.with_suffix(".opening"))
            try:
                with _failures_named():
                    label = IndexLabel.model_validate_json(aside.read_bytes())
                    self._shard = edge.EdgeShard.load(str(self._folder))
                    self._shard.query(edge.QueryRequest(10, query=edge.Query.Nearest(label.probe), with_payload=True))
            except UnavailableError as error:
                log.warning("The vector index will be rebuilt from the graph. %s", error.message)
                return None
            aside.replace(self._label_file)
            return label

    def is_sound(self) -> bool:
        return not self._has_failed and self._label_file.exists()

    def recreate(self, label: IndexLabel) -> None:
        require_room(self._folder)
        with self._lock, _failures_named():
            self.close()
            self._label_file.unlink(missing_ok=True)
            if self._folder.exists():
                shutil.rmtree(self._folder)
            self._folder.mkdir(parents=True)
            vectors = edge.EdgeVectorParams(len(label.probe), edge.Distance.Dot)
            self._shard = edge.EdgeShard.create(str(self._folder), edge.EdgeConfig(vectors=vectors))
            for field, schema in _PAYLOAD_INDEXES.items():
                self._shard.update(edge.UpdateOperation.create_field_index(field, schema))
            self._shard.flush()
            write_private(self._label_file, label.model_dump_json())
            self._has_failed = False

    def upsert(self, points: Sequence[Point]) -> None:
        rows = [edge.Point(point.id, point.vector, point.payload) for point in points]
        require_room(self._folder)
        with self._opened() as shard:
            shard.update(edge.UpdateOperation.upsert_points(rows))
            shard.flush()

    def delete(self, items: Sequence[str]) -> None:
        chosen = edge.Filter(must=[edge.FieldCondition("item", match=edge.MatchAny(list(items)))])
        with self._opened() as shard:
            shard.update(edge.UpdateOperation.delete_points_by_filter(chosen))
            shard.flush()

    def search(self, vectors: Sequence[list[float]], scope: Scope, limit: int) -> list[list[Match]]:
        """One at a time, since every other thread stands still during a search."""
        within, found = _filter(scope), list[list[edge.ScoredPoint]]()
        for vector in vectors:
            if found:
                sleep(0.001)  # a lock is not fair, so this gives a recall that waits for it its turn
            with self._opened() as shard:
                nearest = edge.Query.Nearest(vector)
                found.append(shard.query(edge.QueryRequest(limit, query=nearest, filter=within, with_payload=True)))
        return [[Match.of(point) for point in points] for points in found]

    def vectors_of(self, items: Sequence[str]) -> dict[str, list[float]]:
        with self._opened() as shard:
            found: list[Any] = shard.retrieve([point_id(item, 0) for item in items], True, True)
        return {point.payload["item"]: point.vector for point in found}

    def items(self, space: str, offset: str | None, limit: int) -> tuple[list[str], str | None]:
        with self._opened() as shard:
            found, following = shard.scroll(edge.ScrollRequest(offset, limit, _filter(Scope(space)), True, False))
        items = {point.payload["item"] for point in found if point.payload}
        return list(items), None if following is None else str(following)

    def close(self) -> None:
        with self._lock:
            shard, self._shard = self._shard, None
            try:
                with _failures_named():
                    if shard:
                        shard.close()
            except UnavailableError as error:  # all that was acknowledged was flushed before
                log.warning("The vector index did not close cleanly. %s", error.message)

    @contextmanager
    def _opened(self) -> Iterator[edge.EdgeShard]:
        with self._lock:
            if self._shard is None:
                raise UnavailableError("The vector index is not open.")
            try:
                with _failures_named():
                    yield self._shard
            except UnavailableError:
                self._has_failed = True
                raise


@contextmanager
def _failures_named() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # Edge raises a bare Exception, and Rust's panic is not even that
        raise UnavailableError(f"The vector index failed: {error}.", "It is being rebuilt from the graph.") from error


def _filter(scope: Scope) -> edge.Filter:
    shelves = edge.MatchAny(scope.shelves) if len(scope.shelves) > 1 else edge.MatchValue(scope.space)
    conditions: list[edge.ConditionType] = [edge.FieldCondition("space", match=shelves)]
    for field, bound in scope.upper_bounds.items():
        conditions.append(edge.FieldCondition(field, range=edge.RangeFloat(lte=bound)))
    if scope.between:
        conditions.append(edge.FieldCondition("at", range=edge.RangeFloat(gte=scope.between[0], lt=scope.between[1])))
    if scope.items is not None:
        conditions.append(edge.FieldCondition("item", match=edge.MatchAny(list(scope.items))))
    return edge.Filter(must=conditions)
