"""The keyword lane. Lucene finds candidates; BM25 scores them here, by this space's statistics alone.

Lucene's own scores draw on every space, so another person's memories would move this one's ranking.
"""

import math
from collections.abc import Iterable

from whyso.graph.connection import Graph
from whyso.graph.lucene import any_term
from whyso.language.terms import informativeness
from whyso.recall.candidates import Candidate
from whyso.recall.question import Question

_K1 = 1.2
_B = 0.5
_MOST_COUNTED = 2000  # a term that is in more items than this is simply common
_SCAN_WHEN_FILTERED = 20_000
_IMAGINED_ITEMS = 50  # so that in a nearly empty space a match still counts as rare


class KeywordLane:
    def __init__(self, graph: Graph, question: Question, depth: int) -> None:
        scope = question.scope
        found = graph.run(
            "recall/keywords",
            space=scope.space,
            search=any_term(scope.space, question.terms),
            term_searches=[any_term(scope.space, [term]) for term in question.terms],
            most_counted=_MOST_COUNTED,
            scan=_SCAN_WHEN_FILTERED if scope.upper_bounds else depth,
            limit=depth,
            as_of=scope.as_of,
            known_at=scope.known_at,
        )[0]
        self.ids: list[str] = [item for item, _ in found["matches"]]
        self.speakers: set[str] = {speaker for _, speaker in found["matches"] if speaker}
        self.space_size: int = found["size"]
        self._mean_length = max(found["terms"], 1) / max(found["memories"], 1)
        self.weights = {
            term: self._weight(term, frequency)
            for term, frequency in zip(question.terms, found["frequencies"], strict=True)
        }

    def measure(self, candidates: Iterable[Candidate]) -> None:
        whole = sum(self.weights.values())
        for candidate in candidates:
            terms = candidate.terms.split()
            damping = _K1 * (1 - _B + _B * len(terms) / self._mean_length)
            for term in self.weights.keys() & set(terms):
                count = terms.count(term)
                candidate.bm25 += self.weights[term] * count * (_K1 + 1) / (count + damping) / whole
                candidate.keyword_share += self.weights[term] / whole

    def _weight(self, term: str, frequency: int) -> float:
        size = self.space_size + _IMAGINED_ITEMS
        idf = math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))
        return idf * informativeness(term, is_unseen=frequency == 0)
