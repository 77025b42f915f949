"""The best records that pass a filter, however far down they rank among all the others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from whyso.integrations.mem0.records import Record
from whyso.integrations.mem0.store import Store
from whyso.model.recall import MOST_AMONG, Item

_MOST_HITS = 1000
_SCORE_THAT_MAPS_TO_A_HALF = 0.6


class Found(NamedTuple):
    record: Record
    score: float
    signals: dict[str, float]


@dataclass(frozen=True)
class Search:
    store: Store
    query: str
    is_wanted: Callable[[Record], bool]
    top_k: int

    def best_in(self, space: str, with_unrelated: bool) -> list[Found]:
        """Most filters leave enough of the best hits. Only if they do not are all the records read."""
        for depth in sorted({self._depth, _MOST_HITS}):
            hits = self.store.recall(space, self.query, depth)
            if len(found := self._records(space, hits)) >= self.top_k:
                return found
            if is_all := len(hits) + self.store.unshown(space) < depth:
                break
        if is_all and not with_unrelated:
            return found
        wanted = [record for record in self.store.all_in(space) if self.is_wanted(record)]
        found = found if is_all else self._among(space, wanted)
        return found + [Found(record, 0, {}) for record in _others(wanted, found) if with_unrelated]

    @property
    def _depth(self) -> int:
        return min(3 * self.top_k, _MOST_HITS)

    def _among(self, space: str, wanted: list[Record]) -> list[Found]:
        """One recall has only so many hits. Those of a further one rank below them."""
        found: list[Found] = []
        while len(found) < self.top_k and (ids := [record.latest["id"] for record in _others(wanted, found)]):
            parts = (ids[start : start + MOST_AMONG] for start in range(0, len(ids), MOST_AMONG))
            hits = [hit for part in parts for hit in self.store.recall(space, self.query, self._depth, part)]
            known, ceiling = {each.record.id for each in found}, min((each.score for each in found), default=1)
            if not (more := [each for each in self._records(space, hits) if each.record.id not in known]):
                break
            found += [each._replace(score=min(each.score, ceiling)) for each in more]
        return found

    def _records(self, space: str, hits: list[Item]) -> list[Found]:
        """A fact stands for the messages behind it."""
        best = {key.partition("/")[0]: hit for hit in sorted(hits, key=lambda hit: hit.score) for key in hit.sources}
        pairs = ((each, best[each.key]) for each in self.store.with_keys(space, list(best)) if self.is_wanted(each))
        found = (Found(record, _mapped(hit.score), hit.signals) for record, hit in pairs)
        return sorted(found, key=lambda each: -each.score)


def _mapped(score: float) -> float:
    return round(score / (score + _SCORE_THAT_MAPS_TO_A_HALF), 4)


def _others(records: list[Record], found: list[Found]) -> list[Record]:
    known = {each.record.id for each in found}
    return [record for record in records if record.id not in known]
