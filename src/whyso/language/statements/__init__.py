"""Facts from everyday English, by rule. When unsure, the rules extract nothing: the memory is still there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

import regex

from whyso.language.assertions import Span, assertions_in
from whyso.language.statements import lexicon
from whyso.language.statements.changes import read_past
from whyso.language.statements.clauses import Clause, clauses_of
from whyso.language.statements.habits import read_present
from whyso.language.statements.keys import key_of
from whyso.language.statements.reading import Reading
from whyso.language.statements.subjects import TEAM, Subject
from whyso.rules.claims import Meaning

_MOST_STATEMENTS = 40


@dataclass(frozen=True)
class Statement:
    span: Span
    entity: str | None  # None is the speaker
    is_personal: bool  # it says "I", "my" or "we"
    meaning: Meaning


def statements_in(text: str, speaker: str, said_at: datetime | None, zone_of: datetime) -> list[Statement]:
    """`speaker` stands for "I" in each statement's text."""
    statements = []
    for sentence in assertions_in(text):
        is_correction = bool(regex.search(r"(?i)(?:correction|update)\s?:\s*$", text[: sentence.start][-20:]))
        for clause in clauses_of(sentence.text, said_at, zone_of):
            for reading in _readings(replace(clause, change=True) if is_correction else clause):
                subject = reading.subject
                statements.append(Statement(sentence, subject.entity, subject.is_personal, _whole(reading, speaker)))
        if len(statements) >= _MOST_STATEMENTS:
            break
    return statements


def _readings(clause: Clause) -> Iterator[Reading]:
    since = None
    if clause.tense == "past":
        readings, since = read_past(clause), clause.time
    elif clause.time and regex.match(r"(?i)since|as of", clause.time.phrase):
        rest = clause.rest.replace(clause.time.phrase, "").strip(" ,")
        readings, since = read_present(replace(clause, rest=rest)), clause.time
    elif clause.time and regex.search(r"(?i)today|this ", clause.time.phrase):  # true only for the moment
        return
    else:
        readings = read_present(clause)
    for reading in readings:
        meaning = _within_what_the_subject_allows(reading.subject, reading.meaning)
        dates_it = since and meaning.predicate != "born"
        yield Reading(reading.subject, replace(meaning, valid_from=since.start) if since and dates_it else meaning)


def _within_what_the_subject_allows(subject: Subject, meaning: Meaning) -> Meaning:
    label = subject.aspect or subject.entity or ""
    if lexicon.SEVERAL.intersection(label.lower().replace("'s", "").split()[:1]) and not meaning.change:
        # "My sister" may be another sister: a difference is a question for the owner, and a name not even that.
        is_naming = meaning.predicate == "name" or meaning.topic == "which"
        meaning = replace(meaning, cardinality="many" if is_naming or meaning.cardinality == "many" else "fixed")
    is_vague = label.lower() in lexicon.VAGUE
    is_generality = not subject.is_definite and meaning.predicate not in _SAID_OF_NAMES
    if is_vague:
        return replace(meaning, tentative=True, cardinality="many")
    return replace(meaning, tentative=True) if is_generality else meaning


def _whole(reading: Reading, speaker: str) -> Meaning:
    subject, meaning = reading.subject, reading.meaning
    who = f"{speaker} and others" if subject == TEAM else subject.spoken or speaker
    who = f"{who}'s {subject.aspect}" if subject.aspect else who
    text = regex.sub(r"\b(?:my|our)\b", lambda _: "their" if subject.is_personal else f"{speaker}'s", meaning.text)
    aspect = subject.aspect.replace("'s", "")
    predicate = f"{aspect}: {meaning.predicate}" if aspect else meaning.predicate
    is_personal = subject.entity is None or meaning.predicate in _SAID_OF_PEOPLE
    is_about_the_work = meaning.predicate == "uses" or not is_personal
    topic = f"{key_of(aspect)}|{meaning.topic}"
    return replace(meaning, text=f"{who} {text}", topic=topic, predicate=predicate, is_about_the_work=is_about_the_work)


_SAID_OF_PEOPLE = frozenset(
    "lives_in works_at works_as age born allergic_to married_to speaks drives likes prefers teaches studies".split()  # noqa: SIM905
)
# One capitalised word may be a name or just a noun that opens the sentence. These predicates tell.
_SAID_OF_NAMES = _SAID_OF_PEOPLE.union(
    ("uses", "port", "runs", "leads", "manages", "maintains", "date", "weekday", "time")
)
