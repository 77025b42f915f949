"""Associative edges: which signal earns which tier, at what weight, and how many."""

from collections import Counter
from collections.abc import Iterable, Set
from datetime import timedelta
from typing import Literal, TypedDict

Tier = Literal["update", "explicit_reference", "provenance", "model", "shared_source", "lexical", "temporal", "vector"]

BIRTH_WEIGHTS: dict[Tier, float] = {
    "update": 0.7,
    "explicit_reference": 0.7,
    "provenance": 0.7,
    "shared_source": 0.55,
    "lexical": 0.45,
    "temporal": 0.35,
}
# How many edges of each tier a new item starts.
EDGES_STARTED: dict[Tier, int] = {
    "update": 3,
    "explicit_reference": 8,
    "provenance": 4,
    "model": 2,
    "shared_source": 2,
    "lexical": 2,
    "temporal": 1,
    "vector": 3,
}
# These neither fade nor are invalidated.
LASTING: frozenset[str] = frozenset(("update", "explicit_reference"))
# How many active edges of one tier an item may ever have, so that none becomes a hub.
MOST_EDGES_PER_TIER = 8
_MOST_LASTING_EDGES = 32
TEMPORAL_WINDOW = timedelta(minutes=30)


class Association(TypedDict):
    source: str
    target: str
    tier: Tier
    weight: float


def most_edges(tier: Tier) -> int:
    return _MOST_LASTING_EDGES if tier in LASTING else MOST_EDGES_PER_TIER


def associate(source: str, targets: list[str], tier: Tier) -> list[Association]:
    """`targets` come best first."""
    return [
        Association(source=source, target=target, tier=tier, weight=BIRTH_WEIGHTS[tier])
        for target in targets[: EDGES_STARTED[tier]]
    ]


def associate_by_vector(source: str, cosines: dict[str, float], floor: float) -> list[Association]:
    nearest = sorted(cosines.items(), key=lambda pair: (-pair[1], pair[0]))
    return [
        Association(source=source, target=target, tier="vector", weight=min(round(cosine, 3), 0.99))
        for target, cosine in nearest
        if target != source and cosine >= floor
    ][: EDGES_STARTED["vector"]]


def associate_by_model(proposals: Iterable[tuple[str, str, float]]) -> list[Association]:
    """Each proposal is a source, a target and a confidence."""
    started = Counter[str]()
    edges = []
    for source, target, confidence in sorted(proposals, key=lambda proposal: -proposal[2]):
        started[source] += 1
        if started[source] <= EDGES_STARTED["model"]:
            edges.append(Association(source=source, target=target, tier="model", weight=0.45 + 0.3 * confidence))
    return edges


def share_wording(first: Set[str], second: Set[str]) -> bool:
    shared = len(first & second)
    return shared >= 2 and shared / (len(first) * len(second)) ** 0.5 >= 0.3
