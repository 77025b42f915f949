"""The two lanes, by keyword and by meaning, and what becomes of recall when one fails."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache
from typing import Self

from whyso.graph.connection import Graph, Row
from whyso.graph.lucene import any_term
from whyso.language.dates import Period
from whyso.language.languages import function_terms, is_english, stem_of
from whyso.language.terms import informativeness
from whyso.model.errors import UnavailableError, WhysoError
from whyso.model.recall import Degradation
from whyso.recall.candidates import FORGOTTEN, Candidate, Loader
from whyso.recall.fusion import Weights
from whyso.recall.question import Question
from whyso.rules.decay import day_of
from whyso.rules.learning import DAYS_OF_REST
from whyso.vectors.index import EmbedderChangedError, VectorIndex
from whyso.vectors.store import Match, Scope

_K1 = 1.2
_B = 0.75
_RARITY = 1.5  # the power of its IDF that a term weighs in the ranking
_MOST_COUNTED = 2000  # a term that is in more items than this is simply common
_SCAN_WHEN_FILTERED = 20_000
_SCAN_ALL = 100_000_000
_ROOM_FOR_TIES = 24
_MOST_NEEDS = 5
_SPEAKERS_AMONG = 24  # matches, however many were asked for
_FOR_A_FUNCTION_WORD = 0.1
_SHORT = 3  # letters
_IMAGINED_ITEMS = 50  # so that in a nearly empty space a match still counts as rare

_PASSAGES_PER_ITEM = 3  # typical; long items must not crowd out the rest
_FROM_THE_PERIOD = 12
_BETWEEN_ZONES = timedelta(hours=14)
_TOLD_WITHIN = timedelta(days=8)  # people tell of a thing some days after it happened

log = logging.getLogger(__name__)

_MOST_SPEAKERS = 64
_NOT_KEPT = (0, 0, -1)
_COMMON, _DRIFT = 200, 0.05  # items; and the share by which the kept count of so common a term may be out


class KeywordLane:
    def __init__(self, graph: Graph, question: Question, depth: int, loading: Row, is_foreign: bool = False) -> None:
        """It starts its search, and `finish` waits for that.

        The index has English stems and no English function words. For another language we make up for both.
        """
        scope, grammar = question.scope, function_terms(question.text) if is_foreign else frozenset()
        # The lists of function words also hold some that can matter, such as "trabajo", but no short ones.
        terms = [term for term in question.terms if term not in grammar or len(term) > _SHORT]
        self._stems = {term: stem for term in terms if is_foreign and term not in grammar and (stem := stem_of(term))}
        self._searches = {term: any_term(scope.space, [term], stems=self._stems) for term in terms}
        self._grammar = grammar
        self._kept = _counts_of_common_terms(graph, scope.space)
        self._rows = graph.start(
            "recall/keywords",
            **loading,
            search=any_term(scope.space, terms or question.terms, bool(scope.upper_bounds), self._stems),
            terms=[[search, *self._kept.get(search, _NOT_KEPT)] for search in self._searches.values()],
            most_counted=_MOST_COUNTED,
            scan=_SCAN_ALL if scope.items else _SCAN_WHEN_FILTERED if scope.upper_bounds else depth + _ROOM_FOR_TIES,
            among=scope.items,
            proposed=depth + _ROOM_FOR_TIES,
            limit=depth,
            most_needs=_MOST_NEEDS,
            resting_since=day_of(graph.now().timestamp()) - DAYS_OF_REST,
            as_of=scope.as_of,
            recorded_by=scope.known_at,
        )

    def finish(self) -> Self:
        [found], kept = self._rows(), self._kept
        frequencies = dict(zip(self._searches, found["frequencies"], strict=True))
        self.ids: list[str] = [item for item, _ in found["matches"]]
        self.speakers: set[str] = {speaker for _, speaker in found["matches"][:_SPEAKERS_AMONG] if speaker}
        self.items: Row = found["items"]
        self.needs: list[Row] = found["needs"]
        self.space_size: int = found["size"]
        for term, frequency in frequencies.items():
            _, smallest, largest = kept.get(search := self._searches[term], _NOT_KEPT)
            if frequency >= _COMMON and not smallest <= self.space_size <= largest:
                kept[search] = frequency, self.space_size, self.space_size + int(_DRIFT * frequency)
        self.unseen = {term for term, frequency in frequencies.items() if not frequency}
        self._mean_length = max(found["terms"], 1) / max(found["memories"], 1)
        self.weights = {
            term: self._weight(term, frequency) * (_FOR_A_FUNCTION_WORD if term in self._grammar else 1)
            for term, frequency in frequencies.items()
        }
        return self

    def measure(self, candidates: Iterable[Candidate]) -> None:
        shares, sharpened = _shares(self.weights, 1), _shares(self.weights, _RARITY)
        stems = [(term, self._stems.get(term)) for term in sorted(shares)]
        for candidate in candidates:
            terms = candidate.terms
            damping = _K1 * (1 - _B + _B * len(terms) / self._mean_length)
            for term, stem in stems:
                if count := sum(own.startswith(stem) for own in terms) if stem else terms.count(term):
                    candidate.bm25 += sharpened[term] * count * (_K1 + 1) / (count + damping)
                    candidate.keyword_share += shares[term]

    def _weight(self, term: str, frequency: int) -> float:
        size = max(self.space_size, frequency) + _IMAGINED_ITEMS  # a write may land between the two counts
        idf = math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))
        return idf * informativeness(term, is_unseen=frequency == 0)


def _shares(weights: Mapping[str, float], power: float) -> dict[str, float]:
    whole = sum(weight**power for weight in weights.values())
    return {term: weight**power / whole for term, weight in weights.items()}


class DenseLane:
    def __init__(self, index: VectorIndex, question: Question, depth: int, vector: list[float]) -> None:
        self._store = index.store
        self._scope = question.scope
        self.vector = vector
        self._nearest = self._search(self._scope, depth)
        self.ids = list(self._nearest)
        self.timely_ids = self._nearest_in(question.period) if question.period else []

    def compare(self, ids: Sequence[str]) -> None:
        """Learn the cosines of items that the search did not find."""
        if others := [item for item in ids if item not in self._nearest]:
            self._nearest |= self._search(replace(self._scope, items=others), len(others))

    def cosine_of(self, item: str) -> float:
        return match.cosine if (match := self._nearest.get(item)) else 0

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
        for match in self._store.search([self.vector], scope, items * _PASSAGES_PER_ITEM)[0]:
            nearest.setdefault(match.item, match)
        return nearest


class Lanes:
    def __init__(self, graph: Graph, index: VectorIndex, question: Question, weights: Weights) -> None:
        self.keyword: KeywordLane | None = None
        self.failures: dict[Degradation, str] = {}
        self._graph = graph
        self._index = index
        self._question = question
        self._weights = weights
        self._dense: DenseLane | None = None
        self._embedded: str | None = None

    def search(self, depth: int, loader: Loader, loaded: int) -> None:
        """Neo4j searches by keyword, and loads that many of the matches, while we search by meaning."""
        question, likely_speakers = self._question, _speakers_met_in(self._question.scope.space)
        self._dense = self._embedded = None
        if question.terms and self._weights.keyword:
            with self.degrading("keyword_failed"):
                loading, is_foreign = loader.parameters | {"loaded": loaded}, not self._is_english(question.text)
                keyword = KeywordLane(self._graph, question, 2 * depth, loading, is_foreign)
                # The guess only saves time: if other speakers word the question otherwise, it is embedded again.
                self._search_dense(question.in_the_voice_of(tuple(likely_speakers)), depth)
                self.keyword = keyword.finish()
        speakers = self.keyword.speakers if self.keyword and self._weights.in_their_voice else set()
        if len(likely_speakers) > _MOST_SPEAKERS:
            likely_speakers.clear()
        likely_speakers.update(speakers)
        self._search_dense(question.in_the_voice_of(speakers), depth)
        if "keyword_failed" in self.failures and not self._dense:
            raise UnavailableError(f"Both lanes of recall failed. {' '.join(self.failures.values())}")
        if self.keyword:
            loader.take(self.keyword.items)

    @property
    def vector(self) -> list[float] | None:
        return self._dense.vector if self._dense else None

    def seeking(self, vector: list[float] | None, depth: int) -> DenseLane | None:
        """One more search by meaning, with a vector that is not the prompt's own."""
        if not vector or not self._dense:
            return None
        return DenseLane(self._index, replace(self._question, period=None), depth, vector)

    def understands(self, text: str) -> bool:
        """Whether its cosine means anything."""
        with self.degrading("dense_failed"):
            return self._index.embedder().understands(text)
        return False

    def ids(self, depth: int) -> list[str]:
        best = [item for lane in (self.keyword, self._dense) if lane for item in _best(lane.ids, depth)]
        return best + (self._dense.timely_ids if self._dense else [])

    def compare(self, ids: list[str]) -> None:
        if self._dense:
            with self.degrading("dense_failed"):
                self._dense.compare(ids)

    def measure(self, candidates: list[Candidate]) -> None:
        """By both lanes, whichever found them."""
        if self.keyword:
            self.keyword.measure(candidates)
        if self._dense:
            self._dense.measure(candidates)

    @contextmanager
    def degrading(self, reason: Degradation) -> Iterator[None]:
        try:
            yield
        except EmbedderChangedError as error:
            self.failures["embedder_changed"] = str(error)
        except WhysoError as error:
            log.warning("Recall is degraded (%s): %s", reason, error)
            self.failures[reason] = str(error)

    def _is_english(self, text: str) -> bool:
        try:
            return self._index.embedder().is_english(text)
        except WhysoError:  # the dense lane reports it
            return is_english(text)

    def _search_dense(self, text: str, depth: int) -> None:
        has_failed = self.failures.keys() - {"keyword_failed"}
        if not self._weights.dense or not text.strip() or text == self._embedded or has_failed:
            return
        self._dense = None
        with self.degrading("dense_failed"):
            if (embedder := self._index.embedder()).understands(text) or "keyword_failed" in self.failures:
                self._dense = DenseLane(self._index, self._question, depth, embedder.embed_query(text).tolist())
                self._embedded = text


def _best(ids: list[str], depth: int) -> list[str]:
    """Facts are short and match well, and would crowd out the messages. `recall/keywords` loads the same."""
    return [item for item in ids if item.startswith("m_")][:depth] + [i for i in ids[:depth] if i.startswith("f_")]


@lru_cache(maxsize=100)
def _counts_of_common_terms(graph: Graph, space: str) -> dict[str, tuple[int, int, int]]:
    """Counting them is half of the lane's work. Each count comes with the sizes of the space between which it holds."""
    return {}


@lru_cache(maxsize=1000)
def _speakers_met_in(space: str) -> set[str]:
    return set()
