"""The dense lane: the passages nearest to the question in meaning."""

from collections.abc import Sequence
from dataclasses import replace

from whyso.graph.vector_index import VectorIndex
from whyso.graph.vector_store import Match, Scope
from whyso.recall.candidates import FORGOTTEN, Candidate
from whyso.recall.question import Question

_PASSAGES_PER_ITEM = 3  # typical; long items must not crowd out the rest


class DenseLane:
    def __init__(self, index: VectorIndex, question: Question, depth: int) -> None:
        self._store = index.store
        self._scope = question.scope
        self._embedder = index.embedder()
        self._vector = self._embedder.embed_query(question.text).tolist()
        self._nearest = self._search(self._scope, depth)
        self.ids = list(self._nearest)[:depth]

    def measure(self, candidates: Sequence[Candidate]) -> None:
        if others := [candidate.id for candidate in candidates if candidate.id not in self._nearest]:
            self._nearest |= self._search(replace(self._scope, items=others), len(others))
        for candidate in candidates:
            # The vector of a partly forgotten memory would still find it by what was forgotten.
            if (match := self._nearest.get(candidate.id)) and FORGOTTEN not in candidate.text:
                candidate.cosine, candidate.passage = match.cosine, match.passage

    def _search(self, scope: Scope, items: int) -> dict[str, Match]:
        nearest: dict[str, Match] = {}
        for match in self._store.search([self._vector], scope, items * _PASSAGES_PER_ITEM)[0]:
            nearest.setdefault(match.item, match)
        return nearest
