"""One score from the two lanes, and from who spoke and when."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from whyso.language.dates import TIME_TERMS
from whyso.language.terms import terms_of
from whyso.recall.candidates import Candidate
from whyso.recall.question import Question

_BY_TIER = {"update": 0.25, "explicit_reference": 0.4, "shared_source": 0.38, "model": 0.2, "provenance": 0.1}

# A lane's best is its yardstick, but a lane that found nothing good must not lift its best to the top.
_LEAST_BEST_BM25 = 0.4
_QUESTIONS_AS_ANCHORS = 3  # each leads to the reply that it got
_UNRELATED = 0.3  # times the relevant cosine
_LEAST_BEST_COSINE = 1.3  # the same
_LEAST_IN_THE_PERIOD = 0.3  # "What did I do on Monday?" shares nothing else with its answer
_CONTRAST_OF_ONE_LANE = 3
_MOST_TERMS_OF_A_NAME = 8
# The assistant's long answers match nearly anything. Its short notes do not, and get only this share of the penalty.
_FOR_A_REMARK = 0.4


@dataclass(frozen=True)
class Weights:
    # A lane's best result scores this much. A lane that weighs nothing is not searched.
    keyword: float = 0.5
    dense: float = 0.5
    in_their_voice: bool = True  # a speaker's name becomes "I" before the question is embedded

    # The share of an anchor's score that an edge passes on. An association's is times its own weight.
    hops: bool = True
    to_next: float = 0.15
    to_reply: float = 0.45  # instead, after a message that asks something
    to_previous: float = 0.25
    to_second: float = 0.12  # two turns away, if no edge passes more
    by_tier: Mapping[str, float] = field(default_factory=lambda: _BY_TIER)
    by_any_other_tier: float = 0.08

    # Each of these multiplies a score by 1 + its value.
    named_speaker: float = 1.2
    period: float = 1.4
    session: float = 0.45
    opening: float = 0.4
    dated: float = 0.25
    assistant: float = -0.6
    small_talk: float = -0.75
    asked_before: float = -0.6
    someone_else: float = -0.7

    learned: bool = True  # whether what served like prompts counts

    # How far an update is put above what it outdates.
    newer: float = 0.05


class Fusion:
    def __init__(
        self, question: Question, found: Sequence[Candidate], relevant_cosine: float, weights: Weights
    ) -> None:
        self._question = question
        self._weights = weights
        self._zero_cosine = relevant_cosine * _UNRELATED
        answers = [candidate for candidate in found if not self._only_asks(candidate) and not candidate.is_clause]
        self._best_bm25 = max([_LEAST_BEST_BM25, *(candidate.bm25 for candidate in answers)])
        self._best_cosine = max([relevant_cosine * _LEAST_BEST_COSINE, 0.01, *(c.cosine or 0 for c in answers)])
        # Two lanes tell near matches apart. With one, who spoke and when would drown its finer differences.
        self._contrast = 1 if any(candidate.cosine is not None for candidate in found) else _CONTRAST_OF_ONE_LANE
        self.score(found)
        self._sessions: dict[str | None, float] = {}
        for candidate in found:
            self._sessions[candidate.session_id] = max(candidate.score, self._sessions.get(candidate.session_id, 0))

    def score(self, candidates: Iterable[Candidate]) -> None:
        for candidate in (each for each in candidates if not each.is_clause):  # that gets its score from its message
            closeness = max((candidate.cosine or 0) - self._zero_cosine, 0) / (self._best_cosine - self._zero_cosine)
            candidate.add("keyword", self._weights.keyword * min(candidate.bm25 / self._best_bm25, 1) ** self._contrast)
            candidate.add("dense", self._weights.dense * min(closeness, 1))
            if self._question.is_about(candidate.at):
                candidate.add("period", max(_LEAST_IN_THE_PERIOD - candidate.score, 0))

    def anchors(self, found: Iterable[Candidate], most: int) -> list[Candidate]:
        """Whom the question names plays no part, since another speaker may have asked what it answers."""

        def promise(candidate: Candidate) -> tuple[float, float, str]:
            score = candidate.score * (1 + self._for_assistant(candidate)) * (1 + self._for_period(candidate))
            return -round(score, 6), -candidate.at.timestamp() if candidate.at else 0, candidate.id

        ranked = sorted((each for each in found if each.score > 0 and not each.small_talk), key=promise)
        spare = {each.id for each in [each for each in ranked if each.is_a_bare_question][_QUESTIONS_AS_ANCHORS:]}
        ranked = [each for each in ranked if each.id not in spare]
        # Earlier askings and their short answers grow with use, and must not take the places of what was told.
        told = {each.id for each in [e for e in ranked if not e.is_a_bare_question and not e.is_a_remark][:most]}
        return [each for place, each in enumerate(ranked) if place < most or each.id in told]

    def adjust(self, candidates: Iterable[Candidate]) -> None:
        weights = self._weights
        for each in candidates:
            session = self._sessions.get(each.session_id, 0) if each.session_id else each.score
            each.scale("session", weights.session * min(session, 1))
            role, speaker = each.voice
            if self._question.names(speaker):
                each.scale("named_speaker", weights.named_speaker)
            if self._question.period:
                each.scale("period", self._for_period(each))
            if each.opens_session and role == "user":
                each.scale("opening", weights.opening)
            if not TIME_TERMS.isdisjoint(each.terms):
                each.scale("dated", weights.dated)
            if each.trust is not None:
                each.scale("trust", each.trust - 0.5)
            elif role == "assistant":
                each.scale("assistant", self._for_assistant(each))
            each.scale("someone_else", weights.someone_else * self._question.is_of_someone_else(each.text))
            if each.small_talk:
                each.scale("small_talk", weights.small_talk)
            if self._only_asks(each):
                each.scale("asked_before", weights.asked_before)

    def _for_assistant(self, candidate: Candidate) -> float:
        role, speaker = candidate.voice
        is_unasked = role == "assistant" and not (
            self._question.is_about_the_assistant or self._question.names(speaker)
        )
        return self._weights.assistant * is_unasked * (_FOR_A_REMARK if candidate.is_a_remark else 1)

    def _for_period(self, candidate: Candidate) -> float:
        return self._weights.period * self._question.is_about(candidate.at)

    def _only_asks(self, candidate: Candidate) -> bool:
        """It matches better than any answer could, and tells nothing. Only its reply may."""
        if candidate.is_a_bare_question and not self._question.looks_back:
            return True
        if candidate.role != "user" or not candidate.text.rstrip().endswith(("?", "？")):
            return False
        others = set(candidate.terms).difference(self._question.terms)
        return len(others) <= _MOST_TERMS_OF_A_NAME and len(others.difference(terms_of(candidate.speaker or ""))) <= 1
