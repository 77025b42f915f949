"""One recall, top to bottom: two lanes, anchors, one hop, the gate, the block."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from whyso.beliefs.views import Facts
from whyso.graph.connection import Graph
from whyso.graph.vector_index import EmbedderChangedError, VectorIndex
from whyso.language.follow_ups import with_context
from whyso.language.small_talk import is_small_talk
from whyso.language.tokens import estimate_tokens
from whyso.model.errors import UnavailableError, WhysoError
from whyso.model.recall import Degradation, Recalled, RecallRequest, Silence
from whyso.model.settings import Settings
from whyso.recall.beliefs import BeliefLayer
from whyso.recall.candidates import Candidate, best_first, load_candidates
from whyso.recall.context import ContextBlock
from whyso.recall.dense_lane import DenseLane
from whyso.recall.fusion import Fusion
from whyso.recall.hop import Edge, follow_edges, pass_scores
from whyso.recall.keyword_lane import KeywordLane
from whyso.recall.question import Question
from whyso.recall.related import RelatedMemory
from whyso.rules import gate
from whyso.rules.decay import day_of
from whyso.rules.ledger import Use
from whyso.rules.redaction import redact

log = logging.getLogger(__name__)

_LANE_DEPTH = 40
_ANCHORS = 16


class Search:
    def __init__(self, graph: Graph, index: VectorIndex, settings: Settings, request: RecallRequest) -> None:
        self.use = Use()
        self._graph = graph
        self._index = index
        self._settings = settings
        self._request = request
        prompt = redact(with_context(request.query, request.recent), settings.secrets())
        self._question = Question.of(request, prompt, settings.zone)
        self._keyword: KeywordLane | None = None
        self._dense: DenseLane | None = None
        scope = self._question.scope
        times = (None if time is None else datetime.fromtimestamp(time, UTC) for time in (scope.as_of, scope.known_at))
        self._beliefs = BeliefLayer(Facts(graph, request.space, *times))
        self._found: dict[str, Candidate] = {}
        self._failures: dict[Degradation, str] = {}

    def run(self) -> Recalled:
        found = self._load(self._search_lanes())
        fusion = Fusion(self._question, found, self._settings.embedder_relevant_cosine)
        fusion.score(found)
        edges = self._hop(best_first(c for c in found if c.score > 0 and not c.small_talk)[:_ANCHORS], fusion)
        fusion.adjust(self._found.values())
        self._beliefs.pass_to_current(self._found, lambda ids: fusion.score(self._load(ids)))
        hits = best_first(c for c in self._found.values() if c.score > 0)[: self._request.limit]

        weights = self._keyword.weights if self._keyword else {}
        block = ContextBlock(self._request.budget, weights, self._found, self._request.seen)
        if not (silence := self._reason_for_silence(found)):
            self._fill(block, hits, edges)
        if not (context := block.text()):
            self.use = Use()
        return Recalled(
            context=context,
            hits=[hit.item() for hit in hits],
            related=[target.item() for target in block.related],
            degraded=list(self._failures),
            warnings=list(self._failures.values()),
            silence=None if context else silence or ("over_budget" if block.is_empty else "already_seen"),
            shown=block.shown,
            tokens=estimate_tokens(context),
        )

    def _fill(self, block: ContextBlock, hits: list[Candidate], edges: list[Edge]) -> None:
        settings = self._settings
        block.fill_main(hits, keep_room=bool(edges and settings.related_slots))
        RelatedMemory(block, self._found, self.use).fill(edges, settings, day_of(self._graph.now().timestamp()))
        self.use.items = block.conveyed

    def _search_lanes(self) -> list[str]:
        question, depth = self._question, max(_LANE_DEPTH, self._request.limit)
        if question.terms:
            with self._degrading("keyword_failed"):
                self._keyword = KeywordLane(self._graph, question, depth)
        if question.text.strip():
            with self._degrading("dense_failed"):
                if self._index.embedder().understands(question.text) or "keyword_failed" in self._failures:
                    speakers = self._keyword.speakers if self._keyword else ()
                    self._dense = DenseLane(self._index, question.in_the_voice_of(speakers), depth)
        if "keyword_failed" in self._failures and not self._dense:
            raise UnavailableError(f"Both lanes of recall failed. {' '.join(self._failures.values())}")
        return [item for lane in (self._keyword, self._dense) if lane for item in lane.ids]

    def _load(self, ids: Iterable[str]) -> list[Candidate]:
        new = [item for item in dict.fromkeys(ids) if item not in self._found]
        loaded = load_candidates(self._graph, self._question.scope, new, self._settings.related_floor) if new else []
        candidates = self._beliefs.admit(loaded)
        if self._keyword:
            self._keyword.measure(candidates)
        if self._dense:
            with self._degrading("dense_failed"):
                self._dense.measure(candidates)
        self._found |= {candidate.id: candidate for candidate in candidates}
        return candidates

    def _hop(self, anchors: list[Candidate], fusion: Fusion) -> list[Edge]:
        if anchors:
            with self._degrading("hop_failed"):
                edges = follow_edges(self._graph, self._question.scope, anchors, self._settings, self.use)
                fusion.score(self._load(edge.target for edge in edges))
                pass_scores([edge for edge in edges if edge.target in self._found], self._found)
                return edges
        return []

    def _reason_for_silence(self, found: list[Candidate]) -> Silence | None:
        if is_small_talk(self._question.text):
            return "small_talk"
        size = self._keyword.space_size if self._keyword else self._space_size()
        bar = gate.cosine_bar(self._settings.embedder_relevant_cosine, size, self._question.text)
        if any(gate.is_relevant(c.cosine, c.keyword_share, bar) for c in found if not c.small_talk):
            return None
        return "nothing_relevant"

    def _space_size(self) -> int:
        counts = self._graph.run("store/count", space=self._request.space)[0]
        return int(counts["memories"] + counts["facts"])

    @contextmanager
    def _degrading(self, reason: Degradation) -> Iterator[None]:
        try:
            yield
        except EmbedderChangedError as error:
            self._failures["embedder_changed"] = str(error)
        except WhysoError as error:
            log.warning("Recall is degraded (%s): %s", reason, error)
            self._failures[reason] = str(error)
