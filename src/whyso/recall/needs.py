"""The facts that a prompt needs, though it may share no word with them, so that no search would find them."""

from collections.abc import Callable, Iterable, Mapping

from whyso.beliefs.facts import Facts
from whyso.language.prompts import asks_about_oneself, means_this_project, period_ahead, wants_an_overview
from whyso.model.recall import Via
from whyso.recall.candidates import Candidate
from whyso.recall.profile import standing_ids
from whyso.recall.question import Question

_MOST_PLANS = 20
_SUREST = 20  # of the facts that bear on a prompt's situations
_LIKELY = 0.3  # the least chance of a situation, for a prompt that is no task
# A fact's fit is its cosine, in relevant cosines, plus its share of the keywords, plus these.
_BY_NEED, _BY_PROJECT = 2.5, 0.4
_IF_IGNORED = {"health": 2.0, "rule": 1.3, "preference": 1.3}  # times the need, for the harm that it would do
_VITAL = 0.3  # the need for a fact about health
_LEAST_FIT, _SHARE_OF_BEST, _MOST_NEEDED = 1.1, 0.5, 8


class Needs:
    def __init__(
        self,
        facts: Facts,
        question: Question,
        found: Mapping[str, Candidate],
        load: Callable[[Iterable[str]], object],
    ) -> None:
        self._facts = facts
        self._question = question
        self._found = found
        self._load = load

    def listed(self) -> list[Candidate]:
        """What an overview or a look ahead asks for."""
        question, facts = self._question, self._facts
        is_of_the_project = question.project and wants_an_overview(question.text) and means_this_project(question.text)
        if is_of_the_project or asks_about_oneself(question.text):
            ids = standing_ids(facts, question.project)
        elif not question.looks_back and (ahead := period_ahead(question.text, question.today)):
            times = {"start": ahead.start.isoformat(), "end": ahead.end.isoformat()}
            ids = [row["id"] for row in facts.graph.run("facts/plans", space=facts.space, most=_MOST_PLANS, **times)]
        else:
            return []
        self._load(ids)
        listed = [
            each
            for each in (self._found[item] for item in ids if item in self._found)
            if each.belief and (each.belief.project or not is_of_the_project)
            if each.status != "superseded" or not each.belief.superseded_by
        ]
        top = max((each.score for each in self._found.values()), default=0)
        for place, fact in enumerate(listed):
            fact.add("listed", top + 1 / (2 + place) - fact.score)
        return listed

    def situated(self, situations: Mapping[str, float], relevant_cosine: float) -> dict[str, Via | None]:
        """One hop from the prompt's situations, to the facts that fit best by those, their meaning and their words."""
        question, facts = self._question, self._facts
        if not question.is_a_task and max(situations.values(), default=0) < _LIKELY:
            return {}
        asked = {"space": facts.space, "project": question.project, "moment": facts.moment.isoformat(), "most": _SUREST}
        rows = facts.graph.run("recall/needs", situations=dict(situations), **asked)[0]["needs"]
        needs = {fact: min(need, 1) for fact, need, _, _ in rows}
        self._load(needs)
        fits = {each.id: self._fit(each, needs.get(each.id, 0), relevant_cosine) for each in self._found.values()}
        least = max(_LEAST_FIT, _SHARE_OF_BEST * max(fits.values(), default=0))
        # However well others fit, they must not crowd out an allergy.
        vital = {item for item, fit in fits.items() if fit and needs.get(item, 0) >= _VITAL and self._is_health(item)}
        fitting = (item for item in fits if fits[item] >= least or item in vital)
        best = sorted(fitting, key=lambda item: (item not in vital, -round(fits[item], 6), item))
        ways = {
            fact: Via(anchor=situation, edge="BEARS_ON", weight=weight, reason=f"bears on {situation}")
            for fact, _, situation, weight in rows
        }
        for fact in (self._found[item] for item in best[:_MOST_NEEDED]):
            fact.add("situation", max(fits[fact.id] / 10 - fact.score, 0))  # a place among the hits, below any match
        return {item: ways.get(item) for item in best[:_MOST_NEEDED]}

    def _is_health(self, item: str) -> bool:
        return (belief := self._found[item].belief) is not None and belief.kind == "health"

    def _fit(self, fact: Candidate, need: float, relevant_cosine: float) -> float:
        belief = fact.belief
        if not belief or not fact.is_of_the_owner or (belief.valid_to and belief.valid_to <= self._facts.moment):
            return 0
        if fact.status == "superseded":
            return 0
        messages = (self._found.get(each.memory, fact) for each in fact.evidence)
        cosine = ((fact.cosine or 0) + max(each.cosine or 0 for each in (fact, *messages))) / 2
        need *= _IF_IGNORED.get(belief.kind, 1)
        is_of_this_project = belief.project is not None and belief.project == self._question.project
        return cosine / relevant_cosine + fact.keyword_share + _BY_NEED * need + _BY_PROJECT * is_of_this_project
