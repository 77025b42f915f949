"""What a rule makes of a clause, and the tests on values that rules share."""

from dataclasses import dataclass, replace
from typing import Any

import regex

from whyso.language.dates import MONTH, WEEKDAY
from whyso.language.statements.clauses import Clause
from whyso.language.statements.keys import key_of
from whyso.language.statements.lexicon import DEPARTMENTS, FAMILIES, MAKES, PROFESSIONS, SYNONYMS, VAGUE, third_person
from whyso.language.statements.places import size_of
from whyso.language.statements.subjects import SPEAKER, TEAM, Subject
from whyso.language.terms import STOP_WORDS, fold
from whyso.rules.claims import MAKE, OPEN, Meaning

_POINTS_ELSEWHERE = regex.compile(
    r"(?i)\b(?:it|that|this|these|those|them|him|her|his|its|their|you|your|yours|here|there|how|what|why|who|where"
    r"|something|anything|everything|nothing|such|so|same|both|ones?|is|are|was|i|we)\b"
)
_LONGEST_VALUE = 9


@dataclass(frozen=True)
class Reading:
    subject: Subject
    meaning: Meaning  # its text lacks the subject: "lives in Porto"


def read_as(clause: Clause, verb: str, words: str, predicate: str, value: str, **meaning: Any) -> Reading:
    """The reading "<subject> <verb> <words>". `meaning` overrides what follows from the clause."""
    defaults = {"topic": predicate, "value_key": key_of(value), "negated": clause.negated, "change": clause.change}
    fields: dict[str, Any] = defaults | meaning
    if clause.addition:
        fields["cardinality"] = "many"
    text = f"{_conjugate(verb, clause.subject, fields['negated'], fields['change'], clause.is_guess)} {words}".strip()
    return Reading(clause.subject, Meaning(text=text, predicate=predicate, value=value or None, **fields))


def residence(clause: Clause, place: str) -> list[Reading]:
    if not (name := proper_name(place, clause)) or fold(name).split()[-1] in DEPARTMENTS:
        return []
    clause = replace(clause, subject=SPEAKER) if clause.subject == TEAM else clause
    return [read_as(clause, "live", f"in {name}", "lives_in", name, cardinality="one", family=size_of(name))]


def employer(clause: Clause, words: str, **meaning: Any) -> list[Reading]:
    company, _, role = words.partition(" as ")
    name = proper_name(regex.sub(r",? (?:remotely|full[- ]time|in \p{Lu}.*)$", "", company), clause)
    if not name or fold(name) in ("home", "night", "free", "myself"):
        return []
    fields = {"cardinality": "one"} | meaning
    readings = [read_as(clause, "work", f"at {name}", "works_at", name, **fields)]
    return readings + (occupation(clause, role, is_only_one=True) if role else [])


def occupation(clause: Clause, role: str, is_only_one: bool) -> list[Reading]:
    role, _, company = role.partition(" at ")
    if not is_plain_value(role):
        return []
    cardinality = "one" if is_only_one or clause.change else "many"
    family = None if fold(role).rpartition(" ")[2] in PROFESSIONS else OPEN
    reading = read_as(clause, "be", role, "works_as", role, cardinality=cardinality, family=family)
    return [reading, *(employer(clause, company) if company else [])]


def proper_name(words: str, clause: Clause) -> str | None:
    """The words, if they are a name and nothing more."""
    words = regex.sub(r" (?:with (?:my|our) .+|for (?:work|good|a new job))$", "", words)
    if regex.search(rf"(?i)\b(?:{WEEKDAY}s?|{MONTH})\b", words):
        return None
    if regex.fullmatch(
        r"(?:the )?(?:\p{Ll}?\p{Lu}[\w.&'-]*)(?:,? (?:(?:de|da|do|of|am|upon|&) )?\p{Lu}[\w.&'-]*){0,3}", words
    ):
        return words
    # Without capitals, only a word or two that could be nothing else.
    is_bare = clause.lowercase and regex.fullmatch(r"(?:(?:new|san|los|las|st) )?\p{L}+", words)
    ordinary = STOP_WORDS | VAGUE | {"fear", "peace", "hope", "town", "bed", "school", "work", "management", "sales"}
    return words.title() if is_bare and words not in ordinary and not words.endswith(("ing", "ion", "ly")) else None


def family_of(value: str) -> str | None:
    name = regex.sub(r"^an? | v?\d[\d.]*$", "", fold(value))
    return FAMILIES.get(SYNONYMS.get(name, name))


def make_or_model(value: str) -> str:
    """The family of "a Toyota", or of "a Corolla"."""
    return OPEN if MAKES.isdisjoint(fold(value).split()) else MAKE


def is_plain_value(words: str) -> bool:
    """Whether it would still mean something, read alone a year later."""
    parts = words.lower().split()
    return (
        len(parts) <= _LONGEST_VALUE
        and not _POINTS_ELSEWHERE.search(words)
        and parts[-1:] != ["to"]
        and "[redacted" not in words
    )


def _conjugate(verb: str, subject: Subject, negated: bool, change: bool, is_perfect: bool) -> str:
    is_plural = (
        subject.head.endswith("s")
        and not subject.head.endswith(("ss", "us", "is"))
        and (bool(subject.aspect) or subject.spoken.endswith(subject.head))
    )
    is_plural = is_plural or subject == TEAM
    if verb == "be":
        return ("are" if is_plural else "is") + ((" no longer" if change else " not") if negated else "")
    if verb == "have" and negated and not change and is_perfect:
        return "have never" if is_plural else "has never"
    if negated and not change:
        return f"{'do' if is_plural else 'does'} not {verb}"
    return "no longer " * negated + (verb if is_plural else third_person(verb))
