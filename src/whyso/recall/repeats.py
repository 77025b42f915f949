"""Something that was said again and again takes a place or two in a ranking, and leaves the rest to other things."""

import re
from collections import defaultdict
from collections.abc import Iterable

from whyso.language.dates import TIME_TERMS
from whyso.language.endings import ends_something
from whyso.recall.candidates import Candidate

_ALIKE = 0.7  # of the terms of both
_FEW, _KEPT = 3, 2
_FOR_A_REPEAT = -0.9
_WHO = re.compile(r"^(?:user(?: and others)?|i|we)(?:['’](?:m|re|ve been)| am| are)?(?: also| currently)? ")
_USES = re.compile(r"^(?:us(?:es?|ing) |(?=\S+ v?\d[\d.]*$))")  # or it only names a version
_WHOSE = re.compile(r"\b(?:my|our|their)\b")
_IN_A_LIST = re.compile(r",? and |, ")
_ONLY_ADDS = re.compile(r"$|,| (?:and|as|because)\b|(?<=\d) (?:for|with)\b")  # "coffee with milk" narrows it


def repeats_among(candidates: Iterable[Candidate], asked: Iterable[str]) -> list[Candidate]:
    """All but the first of each crowd of memories that say the same, give or take a number, a day or a word.

    A number that is asked about tells them apart.
    """
    numbers = {term for term in asked if not term.isalpha()}
    by_numbers: dict[object, list[tuple[frozenset[str], list[Candidate]]]] = defaultdict(list)
    for each in (each for each in candidates if each.kind == "memory"):
        terms = frozenset(filter(str.isalpha, each.terms)) - TIME_TERMS
        least, most = _ALIKE * len(terms), len(terms) / _ALIKE  # most pairs differ too much in size
        for shared, members in (crowds := by_numbers[each.voice, frozenset(numbers.intersection(each.terms))]):
            common = least <= len(shared) <= most and len(terms & shared)
            if common and common >= _ALIKE * (len(terms) + len(shared) - common):
                members.append(each)
                break
        else:
            crowds.append((terms, [each]))
    return [each for crowds in by_numbers.values() for _, members in crowds for each in members[_kept_of(members) :]]


def _kept_of(crowd: list[Candidate]) -> int:
    return 1 if crowd[0].is_a_bare_question else _KEPT if len(crowd) > _FEW else _FEW


def is_said_by(fact: Candidate, other: Candidate) -> bool:
    """As "I use SQLite 3.39" is by "User uses SQLite 3.39 as their database". A rule or a warning is never left out."""
    if not fact.terms or fact.terms[-1] not in other.terms:  # a profile asks this of every pair
        return False
    own, its = fact.belief, other.belief
    if not own or not its or own.kind in ("rule", "health") or fact.replaced or own.standing == "permanent":
        return False
    if (fact.voice, own.project, own.due, own.valid_to) != (other.voice, its.project, its.due, its.valid_to):
        return False
    if not fact.status == other.status == "active":
        return False
    words, more = (_WHOSE.sub("my", _WHO.sub("", each.text.lower())).rstrip(".") for each in (fact, other))
    starts = [0]
    if _USES.match(words) and _USES.match(more) and not ends_something(more):  # it may be any one of a list
        words, more = _USES.sub("", words), _USES.sub("", more)
        starts += [joint.end() for joint in _IN_A_LIST.finditer(more)]
    return any(more.startswith(words, at) and _ONLY_ADDS.match(more, at + len(words)) for at in starts)


def without_those_said_by_others(facts: list[Candidate]) -> list[Candidate]:
    """Of two that say the same, the first stays."""
    kept = list(facts)
    for fact in facts[::-1]:
        if any(other is not fact and is_said_by(fact, other) for other in kept):
            kept = [each for each in kept if each is not fact]
    return kept


def demote(repeats: list[Candidate], found: Iterable[Candidate]) -> None:
    """With the clauses that were cut from them alone."""
    ids = {each.id for each in repeats}
    clauses = (each for each in found if each.is_clause and ids.issuperset(said.memory for said in each.evidence))
    for each in (*repeats, *clauses):
        each.scale("repeat", _FOR_A_REPEAT)
