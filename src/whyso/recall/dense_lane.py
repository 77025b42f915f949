"""The dense lane: the passages nearest to the question in meaning."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from whyso.language.periods import Period
from whyso.recall.candidates import FORGOTTEN, Candidate
from whyso.recall.question import Question
from whyso.vectors.index import VectorIndex
from whyso.vectors.store import Match, Scope

_PASSAGES_PER_ITEM = 3  # typical; long items must not crowd out the rest
_FROM_THE_PERIOD = 12
_BETWEEN_ZONES = timedelta(hours=14)
_TOLD_WITHIN = timedelta(days=8)  # people tell of a thing some days after it happened


class DenseLane:
    def __init__(self, index: VectorIndex, question: Question, depth: int) -> None:
        self.text = question.text
        self._store = index.store
        self._scope = question.scope
        self._vector = index.embedder().embed_query(question.text).tolist()
        self._nearest = self._search(self._scope, depth)
        self.ids = list(self._nearest)[:depth]
        self.timely_ids = self._nearest_in(question.period) if question.period else []

    def compare(self, ids: Sequence[str]) -> None:
        """Learn the cosines of items that the search did not find."""
        if others := [item for item in ids if item not in self._nearest]:
            self._nearest |= self._search(replace(self._scope, items=others), len(others))

    def measure(self, candidates: Sequence[Candidate]) -> None:
        for candidate in candidates:
            # The vector of a partly forgotten memory would still find it by what was forgotten.
            if (match := self._nearest.get(candidate.id)) and FORGOTTEN not in candidate.text:
                candidate.cosine, candidate.passage = match.cosine, match.passage

    def _nearest_in(self, period: Period) -> list[str]:
        """A question about a time may share next to nothing with its answer."""
        between = (period.start - _BETWEEN_ZONES).timestamp(), (period.end + _TOLD_WITHIN).timestamp()
        nearest = self._search(replace(self._scope, between=between), _FROM_THE_PERIOD)
        self._nearest |= nearest
        return list(nearest)[:_FROM_THE_PERIOD]

    def _search(self, scope: Scope, items: int) -> dict[str, Match]:
        nearest: dict[str, Match] = {}
        for match in self._store.search([self._vector], scope, items * _PASSAGES_PER_ITEM)[0]:
            nearest.setdefault(match.item, match)
        return nearest
