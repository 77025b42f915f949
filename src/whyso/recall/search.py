"""One recall, top to bottom: two lanes, anchors, one hop, the gate, the block."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from whyso.beliefs.facts import Facts
from whyso.graph.connection import Graph
from whyso.language.languages import speaks_of_oneself
from whyso.language.passages import estimate_tokens
from whyso.language.prompts import is_put_as_a_question, wants_advice
from whyso.language.small_talk import is_small_talk, with_context
from whyso.model.recall import DEFAULT_BUDGET, Omission, Recalled, RecallRequest, Silence, Via
from whyso.model.reflection import LANE_NAMES
from whyso.model.settings import Settings
from whyso.noticer.situations import Situations
from whyso.recall.beliefs import BeliefLayer, put_updates_first
from whyso.recall.candidates import Candidate, Loader, best_first
from whyso.recall.choice import Choice
from whyso.recall.clauses import lend_matches, put_one_first
from whyso.recall.context import ContextBlock, RelatedMemory
from whyso.recall.fusion import Fusion, Weights
from whyso.recall.hop import Edge, choose, edges_from, pass_scores, worth_following
from whyso.recall.lanes import Lanes
from whyso.recall.learned import Learned, lend_to_procedures, packed
from whyso.recall.needs import Needs
from whyso.recall.question import Question
from whyso.recall.repeats import demote, repeats_among
from whyso.rules.decay import day_of
from whyso.rules.gate import Gate
from whyso.rules.ledger import Asked, Use
from whyso.rules.redaction import redact
from whyso.vectors.embedder import embedder_name
from whyso.vectors.index import VectorIndex

_LANE_DEPTH = 24
_BEYOND_A_CROWD = 200
_ANCHORS = 16


class Search:
    def __init__(
        self,
        graph: Graph,
        index: VectorIndex,
        settings: Settings,
        request: RecallRequest,
        situations: Situations | None,
        weights: Weights | None = None,
    ) -> None:
        weights = weights or Weights(keyword=settings.recall_keyword_weight, dense=1 - settings.recall_keyword_weight)
        is_on = {lane: settings.mode_of(lane) == "on" for lane in LANE_NAMES}
        self._situations = situations if is_on["situations"] and weights.hops else None
        weights = replace(weights, hops=weights.hops and is_on["hop"], learned=weights.learned and is_on["learned"])
        self.use = Use()
        self._graph = graph
        self._settings = settings
        self._request = request
        self._weights = weights
        self._day = day_of((now := graph.now()).timestamp())
        prompt = redact(with_context(request.query, request.recent), settings.secrets())
        question = Question.of(request, prompt, settings.zone, now)
        self._question = question if weights.period else replace(question, period=None)
        self._lanes = Lanes(graph, index, self._question, weights)
        scope = question.scope
        times = (None if time is None else datetime.fromtimestamp(time, UTC) for time in (scope.as_of, scope.known_at))
        facts = self._facts = Facts(graph, request.space, *times)
        self._loader = Loader(facts, scope, settings.related_floor)
        self._beliefs = BeliefLayer(facts, question.wants_the_latest)
        self._learned = Learned()
        self._among = set(request.among or ())
        self._asked_for: set[str] = set()
        self._found: dict[str, Candidate] = {}

    def run(self) -> Recalled:
        lanes, limit = self._lanes, self._request.limit
        self._search(_LANE_DEPTH)
        self._note_the_need()
        found = self._load_matches(_LANE_DEPTH)
        repeats = repeats_among(found, terms := self._question.terms)
        crowd = {each.id for each in repeats} | {each.id for each in found if each.is_a_bare_question}
        if len(crowd) >= _LANE_DEPTH // 2:  # they have pushed the rest out of the lanes
            self._search(_BEYOND_A_CROWD)
            found += self._load_matches(_BEYOND_A_CROWD)
        fusion = Fusion(self._question, found, self._settings.embedder_relevant_cosine, self._weights)
        repeated = {each.id for each in repeats and repeats_among(best_first(found), terms)}
        edges = self._hop(fusion.anchors((each for each in found if each.id not in repeated), _ANCHORS), fusion)
        if sum(each.score > 0 for each in self._found.values()) < limit:
            fusion.score(self._load_matches(limit))
        fusion.adjust(self._found.values())
        self._beliefs.pass_to_current(self._found, lambda ids: fusion.score(self._load(ids, by_meaning=False)))
        self._put_in_order(has_repeats=bool(repeats))
        gate, needs = self._gate(found), Needs(self._facts, self._question, self._found, self._load)
        listed = needs.listed()
        needed = self._situated(needs) if self._depends_on_who_asks(gate, bool(listed)) else {}
        hits = best_first(c for c in self._found.values() if c.score > 0)[:limit]

        silence = self._reason_for_silence(gate, found)
        trusted, cosine = self._learned.trusted, self._settings.embedder_relevant_cosine
        never_used = self._learned.never_used(self._found.values())
        needed = {item: via for item, via in needed.items() if item not in never_used}
        of_no_use: dict[str, Omission] = dict.fromkeys(never_used, "never_used")
        of_no_use |= self._learned.echoes
        choice = Choice(hits, self._found, self._question, cosine, bool(listed), gate.is_general, trusted, of_no_use)
        if silence:
            choice.left_out = dict.fromkeys((hit.id for hit in hits), silence)
        weights = lanes.keyword.weights if lanes.keyword else {}
        budget = self._settings.recall_budget if self._request.budget == DEFAULT_BUDGET else self._request.budget
        block = ContextBlock(budget, weights, self._found, self._request.seen)
        block.top_up(listed)
        self._fill(
            block, [hit for hit in hits if hit.id not in choice.left_out], [] if listed else edges, needed, choice
        )
        return self._reply(block, hits, choice.left_out, silence)

    def _search(self, depth: int) -> None:
        self._lanes.search(max(depth, self._request.limit), self._loader, depth)

    def _note_the_need(self) -> None:
        question, keyword = self._question, self._lanes.keyword
        vector = packed(self._lanes.vector, embedder_name(self._settings))
        self.use.asked = Asked(question.text, question.terms, question.project, vector)
        # What was believed at a past moment must not depend on what has been learned since.
        if keyword and keyword.weights and self._weights.learned and question.scope.known_at is None:
            half_life = self._settings.edge_half_life_days
            self._learned = Learned.of(keyword.needs, question, keyword.weights, vector, half_life)

    def _put_in_order(self, has_repeats: bool) -> None:
        put_updates_first(self._question, self._found, self._weights.newer)
        put_one_first(self._found)
        if has_repeats:
            demote(repeats_among(best_first(self._found.values()), self._question.terms), self._found.values())
        if self._learned.served or self._learned.worn_out:
            self._learned.move(self._found, self._question)
            put_updates_first(self._question, self._found, self._weights.newer)

    def _depends_on_who_asks(self, gate: Gate, is_listed: bool) -> bool:
        """People often only name what they want, as in "letter to the council", so all but a general question may."""
        question = self._question
        if gate.looks_back or question.is_a_task or is_listed:
            return question.is_a_task and not gate.looks_back
        is_of_their_own = not gate.is_general or question.project is not None
        return is_of_their_own or wants_advice(question.text) or not is_put_as_a_question(question.text)

    def _situated(self, needs: Needs) -> dict[str, Via | None]:
        if self._situations and not is_small_talk(self._question.text):
            with self._lanes.degrading("hop_failed"):
                return needs.situated(self._situations, self._lanes, self._settings.embedder_relevant_cosine)
        return {}

    def _fill(
        self,
        block: ContextBlock,
        hits: list[Candidate],
        edges: list[Edge],
        needed: dict[str, Via | None],
        choice: Choice,
    ) -> None:
        if self._question.is_a_task:  # what is believed goes before what was merely said
            block.top_up([hit for hit in hits if hit.belief])
            block.add_needed(needed)
        block.fill_main(hits, keep_room=bool((edges or needed) and self._settings.related_slots))
        block.add_needed(needed)
        RelatedMemory(block, self._found, self.use, choice).fill(edges, self._settings, self._day)
        block.top_up(hits)
        self.use.items = block.conveyed

    def _reply(
        self, block: ContextBlock, hits: list[Candidate], unfit: dict[str, Omission], silence: Silence | None
    ) -> Recalled:
        reasons = ((hit.id, unfit.get(hit.id) or block.omission(hit)) for hit in hits if hit.id not in block.cited)
        left_out = {hit: reason for hit, reason in reasons if reason}
        if not (context := block.text()):
            self.use = Use(self.use.asked)
            has_no_room = "over_budget" in left_out.values()
            silence = "already_seen" if not block.is_empty else "over_budget" if has_no_room else silence
        self.use.lines, self.use.tokens = block.laid_out, estimate_tokens(context)
        return Recalled(
            context=context,
            hits=[hit.item() for hit in hits],
            related=[target.item() for target in block.related],
            degraded=list(self._lanes.failures),
            warnings=list(self._lanes.failures.values()),
            silence=None if context else silence or "nothing_relevant",
            cited=block.cited,
            shown=block.shown,
            lines=[line.record() for line in block.lines],
            left_out=left_out,
            tokens=self.use.tokens,
        )

    def _load_matches(self, depth: int) -> list[Candidate]:
        matches = self._load([*self._lanes.ids(depth), *self._learned.served])
        clauses = [each for each in matches if each.is_clause]
        matches += self._load(clause.evidence[-1].memory for clause in clauses)
        lend_matches(clauses, self._found)
        matches += self._load(each.procedure for each in matches if each.procedure)
        lend_to_procedures(self._found)
        return matches

    def _load(self, ids: Iterable[str], by_meaning: bool = True) -> list[Candidate]:
        if not (new := [item for item in dict.fromkeys(ids) if item not in self._asked_for]):
            return []
        at_hand, rest = self._loader.start(new)
        if by_meaning:
            self._lanes.compare(new)
        admitted = {each.id: each for each in (*self._beliefs.admit(at_hand), *self._beliefs.admit(rest()))}
        self._lanes.measure(candidates := [admitted[item] for item in new if item in admitted])
        if among := self._among:  # the hop leads to others
            candidates = [c for c in candidates if c.id in among or any(e.memory in among for e in c.evidence)]
        candidates = [
            each for each in candidates if not (each.belief and self._question.is_outside(each.belief.project))
        ]
        self._asked_for.update(new)
        self._found |= {candidate.id: candidate for candidate in candidates}
        return candidates

    def _hop(self, anchors: list[Candidate], fusion: Fusion) -> list[Edge]:
        if anchors and self._weights.hops:
            with self._lanes.degrading("hop_failed"):
                settings = self._settings
                met = edges_from(self._graph, self._question, anchors, settings.edge_half_life_days, self._weights)
                edges = worth_following(choose(met, anchors, settings, self.use, self._day), anchors, self._found)
                fusion.score(self._load(edge.target for edge in edges))
                arrived = [edge for edge in edges if edge.target in self._found]
                pass_scores(anchors, arrived, self._found, self._weights.to_second)
                return edges
        return []

    def _gate(self, found: list[Candidate]) -> Gate:
        keyword = self._lanes.keyword
        size, unseen = (keyword.space_size, keyword.unseen) if keyword else (self._space_size(), set())
        is_named = any(self._question.names(c.speaker) for c in found if c.role == "user")
        prompt, cosine = self._question.text, self._settings.embedder_relevant_cosine
        is_about_strangers = self._question.is_about_strangers(unseen)
        return Gate(cosine, size, prompt, is_named, speaks_of_oneself(prompt), is_about_strangers)

    def _reason_for_silence(
        self, gate: Gate, found: list[Candidate]
    ) -> Literal["small_talk", "nothing_relevant"] | None:
        if is_small_talk(self._question.text):
            return "small_talk"
        if not self._learned.trusted.isdisjoint(self._found):
            return None
        looks_back = gate.looks_back or self._question.names_only_a_time
        if looks_back and any(self._question.is_about(c.at) and not c.small_talk for c in found):
            return None
        # A few words are near to a general question by chance more often than a whole message is.
        witnesses = (c for c in found if not c.small_talk and not (c.is_clause and gate.is_general))
        return None if any(self._opens(gate, each) for each in witnesses) else "nothing_relevant"

    def _opens(self, gate: Gate, candidate: Candidate) -> bool:
        """What is in a language that the embedder does not know has to match by its words."""
        marks = candidate.keyword_share, len(candidate.terms), candidate.role == "assistant"
        return gate.is_opened_by(candidate.cosine, *marks) and (
            gate.is_opened_by(None, *marks) or self._lanes.understands(candidate.text)
        )

    def _space_size(self) -> int:
        counts = self._graph.run("store/count", space=self._request.space)[0]
        return int(counts["memories"] + counts["facts"])
