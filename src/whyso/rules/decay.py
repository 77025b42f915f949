"""Fading and strengthening. Time counts only on days when a space is in use, so an absence forgets nothing."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import ceil, log2

DAYS_KEPT = 2000
HEAVIEST = 0.999  # repeated reinforcement would round to 1
_DAY_SECONDS = 86_400


def day_of(epoch_seconds: float) -> int:
    """Days since 1970, in UTC."""
    return int(epoch_seconds // _DAY_SECONDS)


@dataclass(frozen=True)
class DaysInUse:
    days: Sequence[int]  # ascending

    def idle(self, since_epoch_seconds: float | None) -> int:
        """What has no idle time never fades."""
        if since_epoch_seconds is None:
            return 0
        return len(self.days) - bisect_right(self.days, day_of(since_epoch_seconds))

    def cutoff(self, idle_days: int) -> datetime | None:
        """Whatever was last used before this moment has been idle for that long. None if nothing can have been."""
        if idle_days > len(self.days):
            return None
        return datetime.fromtimestamp(self.days[-idle_days] * _DAY_SECONDS, UTC)


def decayed(weight: float, idle_days: int, half_life: float) -> float:
    return float(weight * 0.5 ** (idle_days / half_life))


def reinforced(weight: float, rate: float, times: int = 1) -> float:
    return min(1 - (1 - weight) * (1 - rate) ** times, HEAVIEST)


def days_to_fall_below(strength: float, half_life: float) -> int:
    """From a strength of 1."""
    return max(ceil(-half_life * log2(strength)), 1)


def invalidation_quota(active_edges: int, least: int, share: float) -> int:
    return max(least, int(active_edges * share))
