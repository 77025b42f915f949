"""Associative edges: which signal earns which tier, at what weight, and how many."""

from collections.abc import Set
from datetime import timedelta
from typing import Literal, TypedDict

Tier = Literal["shared_source", "lexical", "temporal", "vector"]

BIRTH_WEIGHTS: dict[Tier, float] = {"shared_source": 0.55, "lexical": 0.45, "temporal": 0.35}
# How many edges of each tier a new memory starts.
EDGES_STARTED: dict[Tier, int] = {"shared_source": 2, "lexical": 2, "temporal": 1, "vector": 3}
# How many active edges of one tier it may ever have, so that no memory becomes a hub.
MOST_EDGES_PER_TIER = 8
TEMPORAL_WINDOW = timedelta(minutes=30)


class Association(TypedDict):
    source: str
    target: str
    tier: Tier
    weight: float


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


def share_wording(first: Set[str], second: Set[str]) -> bool:
    shared = len(first & second)
    return shared >= 2 and shared / (len(first) * len(second)) ** 0.5 >= 0.3
