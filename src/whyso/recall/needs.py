"""The facts that a prompt needs, though it may share no word with them, so that no search would find them."""

from collections.abc import Callable, Iterable, Mapping

from whyso.beliefs.facts import Facts
from whyso.language.prompts import (
    asks_about_oneself,
    looks_something_up,
    means_this_project,
    period_ahead,
    wants_an_overview,
)
from whyso.model.recall import Via
from whyso.noticer.situations import Situations
from whyso.recall.candidates import Candidate
from whyso.recall.lanes import DenseLane, Lanes
from whyso.recall.profile import standing_ids
from whyso.recall.question import Question

_MOST_PLANS = 20
_WEIGHED, _SUREST = 100, 20  # of the facts that bear on a prompt's situations; the latter are loaded
_LIKELY = 0.3  # the least chance of a situation, for a prompt that is no task
# A fact's fit is its cosine, in relevant cosines, plus its share of the keywords, plus these.
_BY_NEED = 2.5
_BY_THE_SOUGHT, _BY_NEED_BESIDE_IT = 4.5, 1.1  # instead of the cosine and that, given a vector for what is sought
_IN_THIS_PROJECT, _IN_ANOTHER_PROJECT = 0.6, -0.2
_BY_KIND = {"health": 0.2, "rule": 0.2, "preference": 0.2, "plan": -0.3}
_FROM_ITS_MESSAGE = 0.75  # the share of its nearness, if the message is nearer than the fact
_IF_IGNORED = {"health": 2.0, "rule": 1.3, "preference": 1.3}  # times the need, for the harm that it would do
_WORTH_A_WARNING, _VITAL = 0.2, 0.3  # needs for a fact about health: to get a line, and to go before the others
_LEAST_FIT, _SHARE_OF_BEST, _MOST_NEEDED = 1.2, 0.5, 8
_AN_ANSWER = 2.2  # an item's cosine, in relevant cosines, plus its share of the keywords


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

    def situated(self, model: Situations, lanes: Lanes, relevant_cosine: float) -> dict[str, Via | None]:
        """One hop from the prompt's situations, to the facts that fit best by those, their meaning and their words."""
        question, facts = self._question, self._facts
        situations = model.of_a_prompt(question.text, lanes.vector)
        if not question.is_a_task and max(situations.values(), default=0) < _LIKELY:
            return {}
        sought = lanes.seeking(model.sought_by(question.text), _SUREST)
        asked = {"space": facts.space, "project": question.project, "moment": facts.moment.isoformat()}
        most = _WEIGHED if sought else _SUREST
        rows = facts.graph.run("recall/needs", situations=situations, most=most, **asked)[0]["needs"]
        needs = {fact: min(need, 1) for fact, need, *_ in rows}
        if sought:
            self._load_the_likeliest(needs, sought, [fact for fact, *_, kind in rows if kind == "health"])
            fits = self._fits(needs, _BY_NEED_BESIDE_IT, lambda item: _BY_THE_SOUGHT * sought.cosine_of(item))
        else:
            self._load(needs)
            fits = self._fits(needs, _BY_NEED, lambda item: self._cosine_of(item) / relevant_cosine)
        least = max(_LEAST_FIT, _SHARE_OF_BEST * max(fits.values(), default=0))
        # However well others fit, they must not crowd out an allergy.
        warnings = {item for item in fits if needs.get(item, 0) >= _WORTH_A_WARNING and self._is_health(item)}
        vital = {item for item in warnings if needs[item] >= _VITAL}
        is_answered = self._is_answered(relevant_cosine)
        fitting = (item for item in fits if (fits[item] >= least and not is_answered) or item in warnings)
        best = sorted(fitting, key=lambda item: (item not in vital, -round(fits[item], 6), item))
        ways = {
            fact: Via(anchor=situation, edge="BEARS_ON", weight=weight, reason=f"bears on {situation}")
            for fact, _, situation, weight, _ in rows
        }
        for fact in (self._found[item] for item in best[:_MOST_NEEDED]):
            fact.add("situation", max(fits[fact.id] / 10 - fact.score, 0))  # a place among the hits, below any match
        return {item: ways.get(item) for item in best[:_MOST_NEEDED]}

    def _is_answered(self, relevant_cosine: float) -> bool:
        """A task may need many things. A question that looks one up needs only that."""
        if self._question.is_a_task or not looks_something_up(self._question.text):
            return False
        told = (each for each in self._found.values() if each.voice[0] == "user" and not each.is_a_bare_question)
        return any((each.cosine or 0) / relevant_cosine + each.keyword_share >= _AN_ANSWER for each in told)

    def _is_health(self, item: str) -> bool:
        return (belief := self._found[item].belief) is not None and belief.kind == "health"

    def _load_the_likeliest(self, needs: Mapping[str, float], sought: DenseLane, of_health: list[str]) -> None:
        """A cosine costs far less than a fact does to load."""
        near = [item for item in dict.fromkeys([*needs, *sought.ids]) if item.startswith("f_")]
        sought.compare(near)
        near.sort(key=lambda item: -_BY_THE_SOUGHT * sought.cosine_of(item) - _BY_NEED_BESIDE_IT * needs.get(item, 0))
        warnings = [item for item in of_health if needs[item] >= _WORTH_A_WARNING]
        self._load([*near[:_SUREST], *warnings[:_MOST_NEEDED]])
        sought.compare(
            list({item for fact in self._found.values() if fact.belief for item in _with_its_messages(fact)})
        )

    def _cosine_of(self, item: str) -> float:
        return (item in self._found and self._found[item].cosine) or 0

    def _fits(self, needs: Mapping[str, float], by_need: float, nearness: Callable[[str], float]) -> dict[str, float]:
        fits = {}
        for fact in self._found.values():
            belief = fact.belief
            if not belief or not fact.is_of_the_owner or fact.status == "superseded":
                continue
            if belief.valid_to and belief.valid_to <= self._facts.moment:
                continue
            own, in_place = nearness(fact.id), max(map(nearness, _with_its_messages(fact)))
            meaning = own + _FROM_ITS_MESSAGE * (in_place - own)
            need = needs.get(fact.id, 0) * _IF_IGNORED.get(belief.kind, 1)
            beforehand = _BY_KIND.get(belief.kind, 0) + self._for_where_it_was_said(fact)
            fits[fact.id] = meaning + fact.keyword_share + by_need * need + beforehand
        return fits

    def _for_where_it_was_said(self, fact: Candidate) -> float:
        """Much that holds everywhere is still needed mostly in the project where it came up."""
        if (project := self._question.project) in fact.said_in:
            return _IN_THIS_PROJECT if project else 0
        return 0 if None in fact.said_in else _IN_ANOTHER_PROJECT


def _with_its_messages(fact: Candidate) -> list[str]:
    """The words around a clause often tell what it is about."""
    return [fact.id, *(each.memory for each in fact.evidence)]
