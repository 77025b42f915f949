"""Something that was said again and again takes a place or two in a ranking, and leaves the rest to other things."""

from collections import defaultdict
from collections.abc import Iterable

from whyso.language.dates import TIME_TERMS
from whyso.recall.candidates import Candidate

_ALIKE = 0.7  # of the terms of both
_FEW, _KEPT = 3, 2
_FOR_A_REPEAT = -0.9


def repeats_among(candidates: Iterable[Candidate], asked: Iterable[str]) -> list[Candidate]:
    """All but the first of each crowd of memories that say the same, give or take a number, a day or a word.

    A number that is asked about tells them apart.
    """
    numbers = {term for term in asked if not term.isalpha()}
    by_numbers: dict[frozenset[str], list[tuple[frozenset[str], list[Candidate]]]] = defaultdict(list)
    for each in (each for each in candidates if each.kind == "memory"):
        terms = frozenset(filter(str.isalpha, each.terms)) - TIME_TERMS
        for shared, members in (crowds := by_numbers[frozenset(numbers.intersection(each.terms))]):
            common = len(terms & shared)
            if common and common >= _ALIKE * (len(terms) + len(shared) - common) and members[0].voice == each.voice:
                members.append(each)
                break
        else:
            crowds.append((terms, [each]))
    return [each for crowds in by_numbers.values() for _, members in crowds for each in members[_kept_of(members) :]]


def _kept_of(crowd: list[Candidate]) -> int:
    return 1 if crowd[0].is_a_bare_question else _KEPT if len(crowd) > _FEW else _FEW


def demote(repeats: list[Candidate], found: Iterable[Candidate]) -> None:
    """With the clauses that were cut from them alone."""
    ids = {each.id for each in repeats}
    clauses = (each for each in found if each.is_clause and ids.issuperset(said.memory for said in each.evidence))
    for each in (*repeats, *clauses):
        each.scale("repeat", _FOR_A_REPEAT)
