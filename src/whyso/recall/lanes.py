"""Both lanes at once, and what becomes of recall when a part of it fails."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache

from whyso.graph.connection import Graph
from whyso.language.languages import is_english
from whyso.model.errors import UnavailableError, WhysoError
from whyso.model.recall import Degradation
from whyso.recall.candidates import Candidate
from whyso.recall.dense_lane import DenseLane
from whyso.recall.keyword_lane import KeywordLane
from whyso.recall.question import Question
from whyso.recall.weights import Weights
from whyso.vectors.index import EmbedderChangedError, VectorIndex

log = logging.getLogger(__name__)

_MOST_SPEAKERS = 64
# Neo4j works while this process embeds and searches. One thread for each that the HTTP server has.
_meanwhile = ThreadPoolExecutor(40, "lane")


class Lanes:
    def __init__(self, graph: Graph, index: VectorIndex, question: Question, weights: Weights) -> None:
        self.keyword: KeywordLane | None = None
        self.failures: dict[Degradation, str] = {}
        self._graph = graph
        self._index = index
        self._question = question
        self._weights = weights
        self._dense: DenseLane | None = None

    def search(self, depth: int) -> None:
        question, likely_speakers = self._question, _speakers_met_in(self._question.scope.space)
        has_keywords = question.terms and self._weights.keyword
        is_foreign = not self._is_english(question.text)
        keywords = _meanwhile.submit(KeywordLane, self._graph, question, depth, is_foreign) if has_keywords else None
        self._search_dense(question.in_the_voice_of(tuple(likely_speakers)), depth)
        with self.degrading("keyword_failed"):
            self.keyword = keywords.result() if keywords else None
        # The guess only saves time: if these speakers word the question otherwise, it is embedded again.
        speakers = self.keyword.speakers if self.keyword and self._weights.in_their_voice else set()
        if len(likely_speakers) > _MOST_SPEAKERS:
            likely_speakers.clear()
        likely_speakers.update(speakers)
        if not self.failures.keys() - {"keyword_failed"}:
            self._search_dense(question.in_the_voice_of(speakers), depth)
        if "keyword_failed" in self.failures and not self._dense:
            raise UnavailableError(f"Both lanes of recall failed. {' '.join(self.failures.values())}")

    def understands(self, text: str) -> bool:
        """Whether its cosine means anything."""
        with self.degrading("dense_failed"):
            return self._index.embedder().understands(text)
        return False

    def ids(self, depth: int) -> list[str]:
        best = [item for lane in (self.keyword, self._dense) if lane for item in lane.ids[:depth]]
        return best + (self._dense.timely_ids if self._dense else [])

    def measured(
        self, ids: list[str], load: Callable[[list[str]], list[Candidate]], by_meaning: bool
    ) -> list[Candidate]:
        """Each is measured by both lanes, whichever found it."""
        comparing = _meanwhile.submit(self._dense.compare, ids) if self._dense and by_meaning else None
        candidates = load(ids)
        if self.keyword:
            self.keyword.measure(candidates)
        if self._dense:
            with self.degrading("dense_failed"):
                if comparing:
                    comparing.result()
                self._dense.measure(candidates)
        return candidates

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

    def _search_dense(self, question: Question, depth: int) -> None:
        if not self._weights.dense or not question.text.strip() or (self._dense and self._dense.text == question.text):
            return
        self._dense = None
        with self.degrading("dense_failed"):
            if self._index.embedder().understands(question.text) or "keyword_failed" in self.failures:
                self._dense = DenseLane(self._index, question, depth)


@lru_cache(maxsize=1000)
def _speakers_met_in(space: str) -> set[str]:
    return set()
