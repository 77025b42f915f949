"""What whyso needs of Qdrant. It holds ids, times and vectors: no text, since deleted payloads stay on disk."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from pydantic import BaseModel

from whyso.rules.identity import past_shelf

_POINTS = uuid.UUID("6f1d3c52-7a3e-4f0b-9a55-77687973ff01")
UNDATED = -(2**40)  # before every date, so no as-of filter drops it


class IndexLabel(BaseModel):
    """Kept with the vectors, to tell whether they still fit the graph and the embedder."""

    id: str
    embedder: str
    probe: list[float]  # the embedder's vector for a fixed sentence


def point_id(item: str, passage: int) -> str:
    return str(uuid.uuid5(_POINTS, f"{item}/{passage}"))


@dataclass(frozen=True)
class Point:
    item: str
    passage: int
    space: str
    at: int | None
    recorded_at: int
    vector: list[float]

    @property
    def id(self) -> str:
        return point_id(self.item, self.passage)

    @property
    def payload(self) -> dict[str, Any]:
        at = UNDATED if self.at is None else self.at
        return {
            "item": self.item,
            "passage": self.passage,
            "space": self.space,
            "at": at,
            "recorded_at": self.recorded_at,
        }


@dataclass(frozen=True)
class Scope:
    """Times are epoch seconds."""

    space: str
    as_of: float | None = None
    known_at: float | None = None
    items: Sequence[str] | None = None
    between: tuple[float, float] | None = None  # only what was said then

    @property
    def upper_bounds(self) -> dict[str, float]:
        bounds = {"at": self.as_of, "recorded_at": self.known_at}
        return {field: bound for field, bound in bounds.items() if bound is not None}

    @property
    def shelves(self) -> list[str]:
        return [self.space, past_shelf(self.space)] if self.upper_bounds else [self.space]


class Match(NamedTuple):
    item: str
    passage: int
    cosine: float

    @classmethod
    def of(cls, scored_point: Any) -> "Match":
        payload = scored_point.payload  # each reading converts it anew
        return cls(payload["item"], payload["passage"], scored_point.score)


class VectorStore(Protocol):
    def open(self) -> IndexLabel | None:
        """None if there is no index yet."""

    def is_sound(self) -> bool:
        """False if it has failed or vanished since it was opened, and should be opened again."""

    def recreate(self, label: IndexLabel) -> None:
        """Replace whatever is there with an empty index."""

    def upsert(self, points: Sequence[Point]) -> None:
        """Durable on return."""

    def delete(self, items: Sequence[str]) -> None:
        """Every passage of these items."""

    def search(self, vectors: Sequence[list[float]], scope: Scope, limit: int) -> list[list[Match]]:
        """The nearest passages to each vector, best first."""

    def vectors_of(self, items: Sequence[str]) -> dict[str, list[float]]:
        """The vector of the first passage of each item that is stored."""

    def items(self, space: str, offset: str | None, limit: int) -> tuple[list[str], str | None]:
        """The items of up to `limit` passages, and the offset of the next page."""

    def close(self) -> None: ...
