"""One score from the two lanes, and from who spoke. docs/architecture.md lists the signals."""

from collections.abc import Iterable, Sequence

from whyso.language.terms import terms_of
from whyso.recall.candidates import Candidate
from whyso.recall.question import Question

_KEYWORD = 0.5
_DENSE = 0.5
_NAMED_SPEAKER = 0.25
_SESSION = 0.2
_ASSISTANT = -0.25
_SMALL_TALK = -0.75
_ASKED_BEFORE = -0.5
# A lane's best is its yardstick, but a lane that found nothing good must not lift its best to the top.
_LEAST_BEST_BM25 = 0.4
_UNRELATED = 0.45  # times the relevant cosine
_LEAST_BEST_COSINE = 1.3  # the same


class Fusion:
    def __init__(self, question: Question, found: Sequence[Candidate], relevant_cosine: float) -> None:
        self._asked = set(question.terms)
        self._zero_cosine = relevant_cosine * _UNRELATED
        answers = [candidate for candidate in found if not self._is_the_same_question(candidate)]
        self._best_bm25 = max([_LEAST_BEST_BM25, *(candidate.bm25 for candidate in answers)])
        self._best_cosine = max([relevant_cosine * _LEAST_BEST_COSINE, 0.01, *(c.cosine or 0 for c in answers)])
        self._sessions: dict[str | None, float] = {}
        for candidate in found:
            match = sum(self._lanes(candidate).values())
            self._sessions[candidate.session_id] = max(match, self._sessions.get(candidate.session_id, 0))

    def score(self, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            candidate.signals |= self._lanes(candidate)

    def adjust(self, candidates: Iterable[Candidate]) -> None:
        """These scale a score, so they reorder what matched and never lift what did not."""
        for candidate in candidates:
            score = candidate.score
            session = self._sessions.get(candidate.session_id, 0) if candidate.session_id else score
            speaker = candidate.evidence[0].speaker if candidate.evidence else candidate.speaker
            is_named = bool(speaker and self._asked & set(terms_of(speaker)))
            candidate.signals |= {
                "session": score * _SESSION * session,
                "named_speaker": score * _NAMED_SPEAKER * is_named,
                "assistant": score * _ASSISTANT * (candidate.role == "assistant" and not is_named),
                "small_talk": score * _SMALL_TALK * candidate.small_talk,
                "asked_before": score * _ASKED_BEFORE * self._is_the_same_question(candidate),
            }

    def _is_the_same_question(self, candidate: Candidate) -> bool:
        """It matches better than any answer could, and tells nothing. Only its reply may."""
        if candidate.role != "user" or not candidate.text.rstrip().endswith(("?", "？")):
            return False
        return len(set(candidate.terms.split()) - self._asked - set(terms_of(candidate.speaker or ""))) <= 1

    def _lanes(self, candidate: Candidate) -> dict[str, float]:
        closeness = max((candidate.cosine or 0) - self._zero_cosine, 0) / (self._best_cosine - self._zero_cosine)
        keyword = candidate.bm25 / self._best_bm25
        if self._is_the_same_question(candidate):
            keyword, closeness = min(keyword, 1), min(closeness, 1)
        return {"keyword": _KEYWORD * keyword, "dense": _DENSE * closeness}
