"""The keyword lane. Lucene finds candidates; BM25 scores them here, by this space's statistics alone.

Lucene's own scores draw on every space, so another person's memories would move this one's ranking.
"""

import math
from collections.abc import Iterable, Mapping

from whyso.graph.connection import Graph
from whyso.graph.lucene import any_term
from whyso.language.languages import function_terms, stem_of
from whyso.language.terms import informativeness
from whyso.recall.candidates import Candidate
from whyso.recall.question import Question

_K1 = 1.2
_B = 0.75
_RARITY = 1.5  # the power of its IDF that a term weighs in the ranking
_MOST_COUNTED = 2000  # a term that is in more items than this is simply common
_SCAN_WHEN_FILTERED = 20_000
_SCAN_ALL = 100_000_000
_ROOM_FOR_TIES = 24
_SPEAKERS_AMONG = 24  # matches, however many were asked for
_FOR_A_FUNCTION_WORD = 0.1
_SHORT = 3  # letters
_IMAGINED_ITEMS = 50  # so that in a nearly empty space a match still counts as rare


class KeywordLane:
    def __init__(self, graph: Graph, question: Question, depth: int, is_foreign: bool = False) -> None:
        """The index has English stems and no English function words. For another language we make up for both."""
        scope, grammar = question.scope, function_terms(question.text) if is_foreign else frozenset()
        # The lists of function words also hold some that can matter, such as "trabajo", but no short ones.
        terms = [term for term in question.terms if term not in grammar or len(term) > _SHORT]
        self._stems = {term: stem for term in terms if is_foreign and term not in grammar and (stem := stem_of(term))}
        found = graph.run(
            "recall/keywords",
            space=scope.space,
            search=any_term(scope.space, terms or question.terms, bool(scope.upper_bounds), self._stems),
            term_searches=[any_term(scope.space, [term], stems=self._stems) for term in terms],
            most_counted=_MOST_COUNTED,
            scan=_SCAN_ALL if scope.items else _SCAN_WHEN_FILTERED if scope.upper_bounds else depth + _ROOM_FOR_TIES,
            among=scope.items,
            proposed=depth + _ROOM_FOR_TIES,
            limit=depth,
            as_of=scope.as_of,
            known_at=scope.known_at,
        )[0]
        self.ids: list[str] = [item for item, _ in found["matches"]]
        self.speakers: set[str] = {speaker for _, speaker in found["matches"][:_SPEAKERS_AMONG] if speaker}
        self.space_size: int = found["size"]
        self._mean_length = max(found["terms"], 1) / max(found["memories"], 1)
        self.weights = {
            term: self._weight(term, frequency) * (_FOR_A_FUNCTION_WORD if term in grammar else 1)
            for term, frequency in zip(terms, found["frequencies"], strict=True)
        }

    def measure(self, candidates: Iterable[Candidate]) -> None:
        shares, sharpened = _shares(self.weights, 1), _shares(self.weights, _RARITY)
        for candidate in candidates:
            damping = _K1 * (1 - _B + _B * len(candidate.terms) / self._mean_length)
            counts = {term: candidate.terms.count(term) for term in shares.keys() & candidate.terms}
            counts |= {term: sum(own.startswith(stem) for own in candidate.terms) for term, stem in self._stems.items()}
            for term, count in sorted(each for each in counts.items() if each[1]):
                candidate.bm25 += sharpened[term] * count * (_K1 + 1) / (count + damping)
                candidate.keyword_share += shares[term]

    def _weight(self, term: str, frequency: int) -> float:
        size = max(self.space_size, frequency) + _IMAGINED_ITEMS  # a write may land between the two counts
        idf = math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))
        return idf * informativeness(term, is_unseen=frequency == 0)


def _shares(weights: Mapping[str, float], power: float) -> dict[str, float]:
    whole = sum(weight**power for weight in weights.values())
    return {term: weight**power / whole for term, weight in weights.items()}
