"""Whether a later fact replaces, repeats or disputes an earlier one."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from whyso.beliefs.claims import claim_from_row
from whyso.beliefs.settlement import Link
from whyso.graph.connection import Graph
from whyso.language.endings import (
    are_for_other_times,
    differs_in_one_name,
    ends_it_outright,
    ends_something,
    gives_another_value,
    has_a_date,
    holds_only_at_times,
    is_not_of_today,
    is_the_same_event,
    keeps_its_numbers,
    moves_a_date,
    only_moves,
    only_reaffirms,
    says_how_it_is_now,
    swaps_a_word,
)
from whyso.language.languages import is_in_one_of
from whyso.language.people import is_anothers_news
from whyso.language.statements.explicit import is_negated
from whyso.language.support import shortfall
from whyso.model.settings import Language
from whyso.noticer.relations import Relations, Said
from whyso.rules.beliefs import as_said
from whyso.rules.claims import Claim, conflicts, restates, share_a_scope

COMPARED = 3
# The log-odds of a change, fitted on the tuning sets in bench/. The prior is lower than the fit: in doubt, both stand.
_BY_MODEL, _BY_LEAD, _BY_CHANGE, _PRIOR = 0.55, 6.8, 1.4, -2.6
_SURE, _POSSIBLE, _HOPELESS = 0, -1.7, -2.1
_UNRELATED, _MOST_LEAD = 0.15, 0.2  # cosines
_FEELINGS = ("preference", "other")  # people like many things at once, so one ends only when it is taken back
_WISHES = ("rule", "plan", "preference")  # which another wish can replace
_COSTLY = ("rule", "health")  # to lose
_OF_ONES_OWN_LIFE = ("lives_in", "works_at", "works_as", "drives", "studies")
_LEAST_CHANCE = 0.1  # by the model alone, which can tell "my sister" from "my brother" where a cosine cannot
_REPEATS, _CONFLICTS, _BEYOND_DOUBT = 0.9, 0.85, 0.95
_SAME_THING, _ALIKE = 0.65, 0.6
_ADDS = re.compile(
    r"(?i)\b(?:also|as well|another|second|(?<!g[eo]t )used to|in (?:19|20)\d\d"
    r"|too(?! (?:much|many|far|long|slow|big|small|dear|expensive|hard|late|early|often)))\b"
)
_BANS = re.compile(r"(?i)\b(?:never|don['’]?t|do not)\b(?!.*\b(?:any ?more|any longer))")
_TAKES_BACK = re.compile(r"(?i)\b(?:scratch that|correction|change of plans?|actually|no wait|my mistake)\W*$")
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?")
_WORD, _NAME = re.compile(r"[a-z]+"), re.compile(r"\b[A-Z][a-z]+")
_AROUND, _JUST_BEFORE = 150, 40  # characters beside a quote

Verdict = Link | Literal["unsure"]


class Wordings:
    """The claim that words each fact, and the words around it. Each is read once."""

    def __init__(self, graph: Graph, vector_of: Callable[[str], np.ndarray]) -> None:
        self._graph, self._vector = graph, vector_of
        self._claims: dict[str, Claim | None] = {}
        self._among: dict[str, str] = {}
        self._foreign: set[str] = set()

    def of(self, facts: list[str]) -> list[Claim]:
        if unread := set(facts) - self._claims.keys():
            self._claims |= dict.fromkeys(unread)
            for row in self._graph.run("notice/wordings", ids=list(unread), around=_AROUND):
                self._claims[row["id"]] = replace(claim_from_row(row["claim"]), fact=row["id"])
                self._among[row["claim"]["id"]] = row["among"]
                if any(is_in_one_of(get_args(Language), each) for each in (row["among"], row["claim"]["quote"])):
                    self._foreign.add(row["claim"]["id"])
        return [claim for fact in dict.fromkeys(facts) if (claim := self._claims[fact])]

    def in_place(self, claim: Claim) -> Said:
        among, start = self._among[claim.id], min(claim.start, _AROUND)
        return Said(among[:start], _as_spoken(claim), among[start + claim.end - claim.start :])

    def is_english(self, claim: Claim) -> bool:
        """The model that compares knows no other language, and all text in one has much the same vector."""
        return claim.id not in self._foreign

    def vectors(self, claim: Claim) -> tuple[np.ndarray, np.ndarray]:
        """Of its own words, and of those that it was said among."""
        return self._vector(_as_spoken(claim)), self._vector(self._among[claim.id])

    def are_one_thing(self, one: Claim, other: Claim) -> bool:
        return bool(self.vectors(one)[0] @ self.vectors(other)[0] >= _SAME_THING)

    def likeness(self, one: Claim, other: Claim) -> float:
        """The mean of the four cosines between their vectors."""
        return float(np.mean(self.vectors(one), 0) @ np.mean(self.vectors(other), 0))


def may_follow(later: Claim, earlier: Claim) -> bool:
    """People change their own words. What the patterns or the owner have settled is left as it is."""
    return (
        "noticed" in (later.method, earlier.method)
        and later.memory != earlier.memory
        and as_said(later) > as_said(earlier)
        and later.authority in ("owner", "user")
        and earlier.speaker in (later.speaker, None)
        and earlier.predicate != "did"
        and share_a_scope(later, earlier)
        and not (earlier.valid_to and later.said_at and earlier.valid_to <= later.said_at)
        and not any(one.is_late and other.authority == "owner" for one, other in ((later, earlier), (earlier, later)))
        and not (restates(later, earlier) or earlier.id in later.linked_claims)
        and not (conflicts(later, earlier) and later.change)
    )


def judged_in_turn(
    model: Relations, said: Wordings, later: Claim, shortlist: list[Claim]
) -> Iterator[tuple[Verdict, Claim, Claim]]:
    """A change is most often to a fact that stands out as the nearest. How near it is says little."""
    likeness = {each.id: said.likeness(later, each) for each in shortlist}
    standing = sorted(shortlist, key=lambda each: -likeness[each.id])
    replaced: list[Claim] = []
    for earlier in standing[:COMPARED]:
        # Another wording or value of the same thing is no rival to it.
        rivals = (each for each in standing if each is not earlier and said.likeness(each, earlier) < _ALIKE)
        lead = likeness[earlier.id] - max([_UNRELATED, *(likeness[each.id] for each in rivals)])
        verdict = _judged(model, said, later, earlier, min(lead, _MOST_LEAD))
        if verdict == "outdates":  # one thing, in however many wordings, and not all on its subject
            replaced.append(earlier)
            verdict = verdict if earlier is replaced[0] or said.are_one_thing(earlier, replaced[0]) else "unsure"
        if verdict:
            yield verdict, later, earlier


def _judged(model: Relations, said: Wordings, later: Claim, earlier: Claim, lead: float) -> Verdict | None:
    """In doubt, both stand."""
    is_the_same_thing = said.are_one_thing(earlier, later)
    allowed = _allowed_by_words(said.in_place(later), later, earlier, is_the_same_thing)
    tells_of_a_change = later.change or bool(later.due and earlier.due and moves_a_date(later.quote))
    signs = _PRIOR + _BY_LEAD * lead + _BY_CHANGE * tells_of_a_change
    if not is_the_same_thing and (signs < _HOPELESS or not allowed):  # the model takes most of the time
        return None
    odds = model.between(said.in_place(earlier), said.in_place(later))
    chance = min(odds["replaces"] + odds["conflicts"], 0.999)
    if chance < _LEAST_CHANCE:
        is_a_repeat = odds["repeats"] >= _REPEATS and is_the_same_thing and _adds_nothing(later, earlier)
        return "repeats" if is_a_repeat else None
    if odds["conflicts"] >= _CONFLICTS and is_the_same_thing:
        return None if _holds_all_of(later, earlier) else "disputes"
    score = signs + _BY_MODEL * math.log(chance / (1 - chance))
    is_another_dose = is_the_same_thing and earlier.kind == "health" and gives_another_value(later.quote, earlier.quote)
    if not allowed or (score < _POSSIBLE and not is_another_dose):
        return None
    if allowed == "outdates" and earlier.kind in _COSTLY and not is_the_same_thing:
        is_a_new_order = later.kind == "rule" and says_how_it_is_now(later.quote, earlier.quote)
        allowed = "unsure" if lead < 0 else allowed if is_a_new_order or ends_it_outright(later.quote) else "hinted"
    if allowed == "hinted":  # by a weak sign alone, such as the noticer's flag, which is often up
        allowed = "outdates" if chance >= _BEYOND_DOUBT else "unsure"
    is_sure = score >= _SURE and odds["conflicts"] < _CONFLICTS
    return allowed if is_sure and _can_replace(later, earlier, said.in_place(later).before) else "unsure"


def _allowed_by_words(
    in_place: Said, later: Claim, earlier: Claim, is_the_same_thing: bool
) -> Verdict | Literal["hinted"] | None:
    """At most. The model takes nearly any two statements on one subject for a change."""
    is_announced = says_how_it_is_now(later.quote, earlier.quote)
    goes_on = only_reaffirms(later.quote) and not gives_another_value(later.quote, earlier.quote)
    if goes_on or (_holds_all_of(later, earlier) and not is_announced):
        return None
    if earlier.kind in _FEELINGS:
        return "outdates" if ends_something(later.quote) else None
    new, old = _as_spoken(later), _as_spoken(earlier)
    if is_announced or differs_in_one_name(new, old):
        return "outdates"
    is_dated = has_a_date(new) and has_a_date(old)  # a diary has many dates for one subject
    if is_dated and moves_a_date(in_place.excerpt(_JUST_BEFORE, 0)):
        return "outdates"
    is_worded_so = gives_another_value(new, old) or swaps_a_word(new, old)
    if not (is_worded_so or later.change) or keeps_its_numbers(new, in_place.excerpt(_AROUND, _AROUND), old):
        return None
    if holds_only_at_times(new, old):
        return "unsure"
    if not is_dated:
        return "outdates" if is_worded_so or is_the_same_thing else "hinted"
    if not (later.due and earlier.due):  # what is over stays so
        return None
    return "outdates" if is_the_same_event(new, old) else "unsure" if is_the_same_thing else None


def _can_replace(later: Claim, earlier: Claim, before: str) -> bool:
    """What holds whatever the odds are."""
    is_in_order = later.session == earlier.session or (earlier.said_at is not None and later.said_at != earlier.said_at)
    is_a_ban = [each.kind == "rule" and _BANS.search(each.text) for each in (later, earlier)]
    new_words = set(_WORD.findall(later.text.lower())) - set(_WORD.findall(earlier.text.lower()))
    # A second weekday or number may only add.
    is_news = _TAKES_BACK.search(before) or any(later.change or not _WEEKDAY.fullmatch(word) for word in new_words)
    is_of_their_own_life = earlier.predicate in _OF_ONES_OWN_LIFE and earlier.subject == earlier.speaker
    return bool(
        is_in_order
        and earlier.cardinality != "fixed"  # a birthday does not change, whatever other date has moved
        and is_news
        and not _ADDS.search(later.quote)
        and not are_for_other_times(later.quote, earlier.quote)
        and (not is_not_of_today(later.quote) or is_not_of_today(earlier.quote) or earlier.kind in _WISHES)
        and not (is_of_their_own_life and is_anothers_news(later.quote))
        and not all(is_a_ban)
        and (not is_a_ban[1] or ends_something(later.quote) or (later.kind == "rule" and later.change))
        and (earlier.kind != "health" or later.kind == "health" or ends_something(later.quote))  # the costliest to lose
        and not (
            earlier.kind == "health" and only_moves(later.quote) and not gives_another_value(later.quote, earlier.quote)
        )
    )


def _holds_all_of(later: Claim, earlier: Claim) -> bool:
    """Word for word, and with no denial of its own."""
    new, old = (_as_spoken(each).casefold() for each in (later, earlier))
    before, found, after = f" {new} ".partition(f" {old} ")
    return bool(found) and not is_negated(before + after)


def _adds_nothing(later: Claim, earlier: Claim) -> bool:
    """Only the earlier wording will be shown, so the later may bring no name, number, date or denial of its own."""
    is_alike = (later.due, later.kind, is_negated(later.text)) == (earlier.due, earlier.kind, is_negated(earlier.text))
    names = [_NAME.findall(each.text) for each in (later, earlier)]
    has_other_roles = sorted(names[0]) == sorted(names[1]) and names[0] != names[1]  # who reports to whom
    return is_alike and not has_other_roles and not shortfall(later.text, earlier.text, share=0.4)


def _as_spoken(claim: Claim) -> str:
    """The encoder has learnt from people's own words, in which they are not "User"."""
    if claim.method == "noticed":
        return claim.text
    return re.sub(r"^User(?:('s)|( and others))?", lambda who: "my" if who[1] else "we" if who[2] else "i", claim.text)
