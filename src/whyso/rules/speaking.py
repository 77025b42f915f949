"""The gate on what whyso brings up by itself. Reactions can make it quieter, and never louder than its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from whyso.model.initiative import Reaction

_WEEK = timedelta(days=7)
_HEEDED_FOR = timedelta(days=90)
_MOST_SLOWED = 8
_MOST_LIKED, _MUTED_BELOW = 1.5, 0.4


class Reacted(NamedTuple):
    at: datetime
    kind: str
    reaction: Reaction


@dataclass(frozen=True)
class Speaking:
    is_open: bool
    quiet_until: datetime | None
    likings: Mapping[str, float]

    def liking(self, kind: str) -> float:
        """What the weight of that kind is multiplied by."""
        return 0 if kind in self.muted else self.likings.get(kind, 1)

    @property
    def muted(self) -> list[str]:
        return sorted(kind for kind, liking in self.likings.items() if liking < _MUTED_BELOW)


def speaking_at(
    now: datetime, spoken: Sequence[datetime], reactions: Sequence[Reacted], per_week: int, cooldown: timedelta
) -> Speaking:
    slowed, likings, waits = 1, dict[str, float](), []
    for at, kind, reaction in sorted(each for each in reactions if now - each.at < _HEEDED_FOR):
        if reaction == "useful":
            slowed, likings[kind] = max(slowed // 2, 1), min(likings.get(kind, 1) * 1.25, _MOST_LIKED)
        elif reaction == "too_mechanical":
            slowed = min(slowed * 2, _MOST_SLOWED)
        elif reaction == "wrong":
            likings[kind] = likings.get(kind, 1) / 2
        else:
            waits.append(at + _WEEK)
    latest = sorted(spoken, reverse=True)
    waits += [at + cooldown * slowed for at in latest[:1]] + [at + _WEEK for at in latest[per_week - 1 : per_week]]
    quiet_until = max((wait for wait in waits if wait > now), default=None)
    return Speaking(is_open=per_week > 0 and not quiet_until, quiet_until=quiet_until, likings=likings)
