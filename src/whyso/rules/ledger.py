"""What one recall did with the edges that it met, and the rotation that gives weak edges a turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self, TypeVar, get_args

T = TypeVar("T")

# An edge that is met from both its ends gets the first of these that applies.
EdgeOutcome = Literal["shown", "over_budget", "not_selected", "target_inactive", "below_floor"]
EDGE_OUTCOMES: tuple[EdgeOutcome, ...] = get_args(EdgeOutcome)
# What came of a line, once a reply has followed. The last is a line that should have been there.
LineOutcome = Literal["used", "ignored", "corrected", "missed"]


class EdgeKey(NamedTuple):
    first: str
    second: str
    tier: str

    @classmethod
    def of(cls, one_end: str, other_end: str, tier: str) -> Self:
        return cls(one_end, other_end, tier) if one_end < other_end else cls(other_end, one_end, tier)


class Asked(NamedTuple):
    """A prompt, as much as is needed to know its like again."""

    text: str
    terms: list[str]
    project: str | None
    vector: str | None  # packed


@dataclass
class Use:
    asked: Asked | None = None  # None if this is no recall
    lines: list[str] = field(default_factory=list)  # what the block cites, or has cited earlier in the conversation
    tokens: int = 0
    outcomes: dict[EdgeKey, EdgeOutcome] = field(default_factory=dict)
    brought: dict[EdgeKey, list[str]] = field(default_factory=dict)  # what each shown edge put in the block
    items: set[str] = field(default_factory=set)  # all that the block conveys

    def note(self, edge: EdgeKey, outcome: EdgeOutcome) -> None:
        self.outcomes[edge] = min(outcome, self.outcomes.get(edge, outcome), key=EDGE_OUTCOMES.index)


def rotated(waiting: Sequence[T], day: int, step: int) -> list[T]:
    """The same order all day, and a new head each day, so that everything gets its turn."""
    start = day * step % len(waiting) if waiting else 0
    return [*waiting[start:], *waiting[:start]]
