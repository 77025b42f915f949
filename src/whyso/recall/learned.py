"""What earlier prompts like this one were served by. The need is the anchor, and its edges are the hop."""

import base64
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from whyso.graph.connection import Row
from whyso.language.terms import terms_of
from whyso.model.recall import Omission, Via
from whyso.recall.candidates import Candidate, best_first
from whyso.recall.question import Question
from whyso.rules.decay import day_of, decayed
from whyso.rules.identity import digest
from whyso.rules.learning import beyond_chance, is_worn_out

# Of the mean of the shared words and the cosine. docs/benchmarks.md says how well they carry over.
_UNLIKE, _THE_SAME = 0.6, 0.85
_FOR_THE_CLOSEST = 3
_GAIN = 1.6  # times the best score, for an edge that weighs 1
_FOR_THE_WORN_OUT = -0.3
_FOR_AN_ECHO = 0.9  # times the score of what it drew on
_TRUSTED, _CLOSE = 0.4, 0.7
_LEADING = 3
_OF_THE_DAY = frozenset(terms_of("yesterday today tonight tomorrow ago"))
_OF_LATE = frozenset(terms_of("recently lately latest"))  # an answer holds for the day, and until there is news


def packed(vector: Sequence[float] | None, embedder: str) -> str | None:
    """In a byte for each number, after a mark of the embedder, since only its own vectors can be compared."""
    if vector is None:
        return None
    numbers = np.asarray(vector)
    return digest(embedder)[:4] + base64.b64encode(np.rint(127 * numbers / abs(numbers).max()).astype(np.int8)).decode()


def _cosine(first: str | None, second: str | None) -> float | None:
    if not first or not second or (first[:4], len(first)) != (second[:4], len(second)):
        return None
    one, other = (np.frombuffer(base64.b64decode(each[4:]), np.int8).astype(np.float32) for each in (first, second))
    return float(one @ other / np.sqrt((one @ one) * (other @ other)))


@dataclass
class Learned:
    served: dict[str, Via] = field(default_factory=dict)  # by item, with the weight times the need's closeness
    worn_out: set[str] = field(default_factory=set)
    echoes: dict[str, Omission] = field(default_factory=dict)  # earlier askings, and the short answers that they got
    _asked_on: dict[str, int] = field(default_factory=dict)  # by item: the last day of its need
    _new_terms: dict[str, set[str]] = field(default_factory=dict)  # by item: the prompt's, which its need lacked
    _spared: set[str] = field(default_factory=set)

    @classmethod
    def of(
        cls,
        needs: Iterable[Row],
        question: Question,
        weights: Mapping[str, float],
        vector: str | None,
        half_life: float,
    ) -> "Learned":
        learned = cls()
        # The same words then ask for something else each day.
        if question.names_only_a_time or not _OF_THE_DAY.isdisjoint(question.terms):
            return learned
        inside = [each for each in needs if not question.is_outside(each["project"])]
        if not _OF_LATE.isdisjoint(question.terms):
            inside = [each for each in inside if each["day"] == day_of(question.today.timestamp())]
        like = [(_closeness(weights, each["terms"].split(), _cosine(vector, each["vector"])), each) for each in inside]
        for closeness, need in (each for each in like if each[0]):
            # What served this very prompt must not be overtaken by what served its neighbour.
            say = closeness * (closeness / max(others for others, _ in like)) ** _FOR_THE_CLOSEST
            for item, weight, ignored in need["edges"]:
                strength = round(say * decayed(beyond_chance(weight), need["idle_days"], half_life), 4)
                if closeness >= _CLOSE and is_worn_out(weight, ignored):
                    learned.worn_out.add(item)
                elif strength > (learned.served[item].weight if item in learned.served else 0):
                    learned._new_terms[item] = weights.keys() - need["terms"].split()
                    learned._asked_on[item] = need["day"]
                    reason = "it served a prompt like this"
                    learned.served[item] = Via(anchor=need["id"], edge="SERVED_BY", weight=strength, reason=reason)
        learned.worn_out -= learned.trusted
        return learned

    @property
    def trusted(self) -> set[str]:
        """These get a line although they match the prompt too little."""
        return {item for item, via in self.served.items() if via.weight >= _TRUSTED}

    def move(self, found: Mapping[str, Candidate], question: Question) -> None:
        """Use moves rank and never truth, so what has been replaced gains nothing. Updates are put first afterwards."""
        leading = best_first(found.values())[:_LEADING]
        today = day_of(question.today.timestamp())
        if not _OF_LATE.isdisjoint(question.terms) and any(_is_news(each, today) for each in found.values()):
            self.served, self.worn_out = {}, set()
        if not question.is_a_task:  # a reply may use the likeliest answers in words that we cannot trace
            self._spared = {each.id for each in leading}
            self.worn_out -= self._spared
        sources = [found[item] for item in self.trusted if item in found]
        best = max((each.score for each in found.values()), default=0) or 1
        for each in found.values():
            is_outdated = each.status == "superseded" or each.is_only_outdated
            if (
                is_outdated
                or self._is_overtaken(each, found)
                or _fits_better(leading[0], each, self._new_terms.get(each.id))
            ):
                self.served.pop(each.id, None)
            if via := self.served.get(each.id):
                gain = _GAIN * via.weight * best
                each.via = via if each.score <= 0 else None if gain > each.score / 2 else each.via
                each.add("learned", gain)
            elif each.id in self.worn_out and not _is_owed(each):
                each.scale("learned", _FOR_THE_WORN_OUT)
        if sources and not (question.looks_back or question.is_about_the_assistant):
            self._put_echoes_below(max(each.score for each in sources), {each.id for each in sources}, found)

    def _put_echoes_below(self, score: float, sources: set[str], found: Mapping[str, Candidate]) -> None:
        """The agent's last answer matches best of all, and its date would pass an old value off as the latest."""
        askings = {(each.session_id, each.seq): each.id for each in found.values() if each.is_a_bare_question}
        for each in (each for each in found.values() if each.is_a_remark and each.id not in sources):
            if each.seq and (asking := askings.get((each.session_id, each.seq - 1))):
                self.echoes |= {asking: "earlier_request", each.id: "old_answer"}
                each.add("learned", min(_FOR_AN_ECHO * score - each.score, 0))

    def _is_overtaken(self, served: Candidate, found: Mapping[str, Candidate]) -> bool:
        """What was told since, and matches better, may be an update that no rule has seen."""
        if served.id not in self.served:
            return False
        since = self._asked_on[served.id] + 1
        return any(each.earned > served.earned and _is_news(each, since) for each in found.values())

    def never_used(self, candidates: Collection[Candidate]) -> set[str]:
        """Those that leave the block."""
        if not self.worn_out and not any(each.is_overshown for each in candidates):
            return set()
        ranked, kept = best_first(candidates), self.trusted | self._spared
        unused = {
            each.id
            for place, each in enumerate(ranked)
            if not _is_owed(each) and each.id not in kept
            if each.id in self.worn_out or (each.is_overshown and place >= _LEADING)
        }
        sayings = (each for each in ranked if each.claims and each.id not in kept)
        return unused | {each.id for each in sayings if all(claim.fact in unused for claim in each.claims)}


def lend_to_procedures(found: Mapping[str, Candidate]) -> None:
    """Commands sound little like the task that they do, so a procedure matches as well as its earlier prompts do."""
    for prompt in found.values():
        if procedure := found.get(prompt.procedure or ""):
            procedure.bm25 = max(procedure.bm25, prompt.bm25)
            procedure.keyword_share = max(procedure.keyword_share, prompt.keyword_share)
            procedure.cosine = max(procedure.cosine or 0, prompt.cosine) if prompt.cosine else procedure.cosine


def _fits_better(best: Candidate, served: Candidate, new_terms: set[str] | None) -> bool:
    """In just what sets this prompt apart: "my first race" is not served by what served "my fourth race"."""
    if not new_terms:
        return False
    own_name, other_name = (set(terms_of(each.voice[1] or "")) for each in (best, served))
    return not new_terms.isdisjoint(set(best.terms).difference(served.terms) | own_name - other_name)


def _is_news(candidate: Candidate, since: int) -> bool:
    is_told = candidate.voice[0] != "assistant" and not candidate.is_a_bare_question
    return bool(is_told and candidate.at and day_of(candidate.at.timestamp()) >= since)


def _is_owed(candidate: Candidate) -> bool:
    """A reply can obey a rule, or avoid an allergen, with no word of it."""
    is_binding = candidate.belief is not None and candidate.belief.kind in ("rule", "health")
    return is_binding or candidate.holds_what_binds or candidate.status == "contested"


def _closeness(weights: Mapping[str, float], others: list[str], cosine: float | None) -> float:
    usual = fmean(weights.values())
    shared = sum(weights.get(term, 0) for term in others)
    words = 2 * shared / (sum(weights.values()) + sum(weights.get(term, usual) for term in others))
    return min(max((fmean([words, words if cosine is None else cosine]) - _UNLIKE) / (_THE_SAME - _UNLIKE), 0), 1)
