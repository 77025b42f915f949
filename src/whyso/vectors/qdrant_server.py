"""A Qdrant server, through qdrant-client."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

from whyso.model.errors import UnavailableError
from whyso.vectors.store import IndexLabel, Match, Point, Scope, point_id

_NUMBERS_AT_ONCE = 400_000  # about 9 MB of JSON, and a server refuses a body over 32
_PAYLOAD_INDEXES: dict[str, models.PayloadSchemaType | models.KeywordIndexParams] = {
    "space": models.KeywordIndexParams(type=models.KeywordIndexType.KEYWORD, is_tenant=True),
    "item": models.PayloadSchemaType.KEYWORD,
    "at": models.PayloadSchemaType.FLOAT,
    "recorded_at": models.PayloadSchemaType.FLOAT,
}


class QdrantServer:
    def __init__(
        self, client: QdrantClient, collection: str, shards: int | None = None, replicas: int | None = None
    ) -> None:
        self._shards, self._replicas = shards, replicas
        self._is_sound = True
        self._client = client
        self._collection = collection

    def open(self) -> IndexLabel | None:
        self._is_sound = True
        with self._failures_named():
            if not self._client.collection_exists(self._collection):
                return None
            metadata = self._client.get_collection(self._collection).config.metadata
        return IndexLabel.model_validate(metadata["whyso"]) if metadata and "whyso" in metadata else None

    def is_sound(self) -> bool:
        return self._is_sound

    def recreate(self, label: IndexLabel) -> None:
        with self._failures_named():
            if self._client.collection_exists(self._collection):
                self._client.delete_collection(self._collection)
            vectors = models.VectorParams(size=len(label.probe), distance=models.Distance.DOT)
            self._client.create_collection(
                self._collection,
                vectors,
                shard_number=self._shards,
                replication_factor=self._replicas,
                metadata={"whyso": label.model_dump()},
            )
            for field, schema in _PAYLOAD_INDEXES.items():
                self._client.create_payload_index(self._collection, field, schema)

    def upsert(self, points: Sequence[Point]) -> None:
        rows = [models.PointStruct(id=point.id, vector=point.vector, payload=point.payload) for point in points]
        at_once = max(_NUMBERS_AT_ONCE // len(points[0].vector), 1) if points else 1
        with self._failures_named():
            for start in range(0, len(rows), at_once):
                self._client.upsert(self._collection, rows[start : start + at_once], wait=True)

    def delete(self, items: Sequence[str]) -> None:
        chosen = models.Filter(must=[models.FieldCondition(key="item", match=models.MatchAny(any=list(items)))])
        with self._failures_named():
            self._client.delete(self._collection, models.FilterSelector(filter=chosen), wait=True)

    def search(self, vectors: Sequence[list[float]], scope: Scope, limit: int) -> list[list[Match]]:
        within = _filter(scope)
        requests = [models.QueryRequest(query=v, filter=within, limit=limit, with_payload=True) for v in vectors]
        with self._failures_named():
            replies = self._client.query_batch_points(self._collection, requests)
        return [[Match.of(point) for point in reply.points] for reply in replies]

    def vectors_of(self, items: Sequence[str]) -> dict[str, list[float]]:
        with self._failures_named():
            found: list[Any] = self._client.retrieve(self._collection, [point_id(i, 0) for i in items], True, True)
        return {point.payload["item"]: point.vector for point in found}

    def items(self, space: str, offset: str | None, limit: int) -> tuple[list[str], str | None]:
        with self._failures_named():
            found, following = self._client.scroll(self._collection, _filter(Scope(space)), limit, offset=offset)
        items = {point.payload["item"] for point in found if point.payload}
        return list(items), None if following is None else str(following)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _failures_named(self) -> Iterator[None]:
        try:
            yield
        except (ApiException, QdrantException) as error:
            self._is_sound = False  # its collection may be gone
            cause = f"HTTP {error.status_code}" if isinstance(error, UnexpectedResponse) else str(error)
            raise UnavailableError(
                f"The Qdrant server failed ({cause}).", "Check qdrant_url and qdrant_api_key."
            ) from error


def _filter(scope: Scope) -> models.Filter:
    shelves = models.MatchAny(any=scope.shelves) if len(scope.shelves) > 1 else models.MatchValue(value=scope.space)
    conditions: list[models.Condition] = [models.FieldCondition(key="space", match=shelves)]
    for field, bound in scope.upper_bounds.items():
        conditions.append(models.FieldCondition(key=field, range=models.Range(lte=bound)))
    if scope.between:
        conditions.append(
            models.FieldCondition(key="at", range=models.Range(gte=scope.between[0], lt=scope.between[1]))
        )
    if scope.items is not None:
        conditions.append(models.FieldCondition(key="item", match=models.MatchAny(any=list(scope.items))))
    return models.Filter(must=conditions)
