"""Rules for "is": names, dates, amounts, places, states and traits."""

from dataclasses import replace
from typing import Any

import regex

from whyso.language.dates import MONTH, WEEKDAY
from whyso.language.statements import lexicon
from whyso.language.statements.clauses import Clause
from whyso.language.statements.keys import NUMBER, key_of
from whyso.language.statements.places import size_of
from whyso.language.statements.reading import (
    Reading,
    employer,
    family_of,
    is_plain_value,
    make_or_model,
    occupation,
    proper_name,
    read_as,
    residence,
)
from whyso.language.statements.subjects import SPEAKER, TEAM, parse_subject

_CLOCK = r"\d{1,2}(?::\d\d)? ?[ap]\.?m|\d{1,2}:\d\d|noon|midnight|(?<=at )\d{1,2}"
_DAY = r"(?:the )?\d{1,2}(?:st|nd|rd|th)?"
_SCHEDULE = regex.compile(
    rf"(?i)(?:(?:due|scheduled|set|planned) ?)?(?:(?:on|in|for|by) )?(?:(?P<weekday>{WEEKDAY}),? ?)?"
    rf"(?P<date>(?:{_DAY} (?:of )?)?{MONTH}(?: {_DAY})?(?:,? \d{{4}})?|\d{{4}}-\d\d-\d\d|q[1-4](?: \d{{4}})?"
    rf"|the \d{{1,2}}(?:st|nd|rd|th))?,? ?(?:at )?(?P<time>(?:{_CLOCK})(?: [A-Z]{{3,4}})?)?"
)
_AMOUNT = regex.compile(
    rf"(?i)(?:(?:about|around|set to|at) )?(?P<amount>{NUMBER.pattern[4:]}) ?(?P<unit>[\w/ ]{{0,24}})"
)
_MEASURES = {"old": "age", "tall": "height", "long": "length", "wide": "width", "high": "height", "away": "distance"}


def read_being(clause: Clause) -> list[Reading]:
    if not is_plain_value(clause.rest) or clause.subject == TEAM:
        return []
    rules = (_inverted, _home_or_work, _called, _state, _trait, _when, _amount, _place, _kind, _attribute)
    return next((readings for rule in rules if (readings := rule(clause))), None) or _anything_else(clause)


def _is(clause: Clause, predicate: str, value: str, **meaning: Any) -> Reading:
    if clause.subject.head in lexicon.UNCHANGING and meaning.get("cardinality") == "one":
        meaning["cardinality"] = "fixed"
    return read_as(clause, "be", clause.rest, predicate, value, **meaning)


def _inverted(clause: Clause) -> list[Reading]:
    """ "Priya is my manager" says what "my manager is Priya" says."""
    if clause.subject.aspect or not regex.match(r"(?i)(?:my|our|the) ", clause.rest):
        return []
    role = parse_subject(clause.rest.split())
    if (
        not role
        or not proper_name(clause.subject.spoken, clause)
        or clause.subject.spoken.startswith("The ")
        or role.head not in lexicon.ATTRIBUTES | lexicon.SEVERAL
    ):
        return []
    return read_being(replace(clause, subject=role, rest=clause.subject.spoken))


def _home_or_work(clause: Clause) -> list[Reading]:
    aspect, owner = clause.subject.aspect.lower(), replace(clause, subject=replace(clause.subject, aspect=""))
    if aspect == "home" and clause.rest.startswith("in "):
        return residence(owner, clause.rest[3:])
    if aspect == "employer":
        return employer(owner, clause.rest)
    if match := regex.match(r"based in (.+)", clause.rest):
        return (
            residence(clause, match[1]) if clause.subject == SPEAKER else _place(replace(clause, rest=f"in {match[1]}"))
        )
    match = regex.match(r"employed (?:at|by) (.+)", clause.rest)
    return employer(clause, match[1]) if match else []


def _called(clause: Clause) -> list[Reading]:
    subject, name = clause.subject, regex.sub(r"^(?:called|named) ", "", clause.rest)
    if match := regex.fullmatch(r"(?i)(?:(.+)'s )?name", subject.aspect):
        subject = replace(subject, aspect=match[1] or "")
    elif name == clause.rest:
        return []
    if not (proper := proper_name(name.strip("'\"“”"), clause)):
        return []
    return [read_as(replace(clause, subject=subject), "be", f"called {proper}", "name", proper, cardinality="fixed")]


def _state(clause: Clause) -> list[Reading]:
    match = regex.fullmatch(r"(?:an? )?((?:turned |in )?[\w-]+)(?: ((?:on|for|in) .+))?", clause.rest.lower())
    kind = match and lexicon.STATES.get(match[1])
    if not match or not kind or "favo" in clause.subject.aspect.lower():
        return []
    if clause.subject == SPEAKER and kind not in ("marital", "diet", "hand"):
        return []
    value = {"on": "enabled", "active": "enabled", "off": "disabled", "inactive": "disabled"}.get(
        match[1].removeprefix("turned "), match[1]
    )
    topic = f"{kind} {key_of(match[2] or '')}".strip()
    # Something can be both black and white, and "up" or "off" can mean many things.
    cardinality = "fixed" if kind in ("colour", "hand") else "one"
    tentative = kind in ("colour", "health") or match[1] in ("on", "off")
    return [_is(clause, kind, value, topic=topic, cardinality=cardinality, tentative=tentative)]


def _trait(clause: Clause) -> list[Reading]:
    rest = clause.rest
    if match := regex.fullmatch(r"a (?:big |huge )?fan of (.+)", rest):
        return [read_as(clause, "like", match[1], "likes", match[1])]
    if match := regex.fullmatch(r"(?:originally )?from (.+)|(married|engaged) to (.+)", rest):
        name = proper_name(match[1] or match[3], clause)
        family = size_of(name) if name and match[1] else None
        meaning = {"cardinality": "fixed" if match[1] else "one", "family": family}
        return [_is(clause, f"{match[2]}_to" if match[2] else "comes_from", name, **meaning)] if name else []
    for phrase in lexicon.TRAIT_PHRASES:
        if rest.lower().startswith(f"{phrase} "):
            values = regex.split(r",? and |, ", rest[len(phrase) + 1 :])
            return [_is(replace(clause, rest=f"{phrase} {v}"), phrase.replace(" ", "_"), v) for v in values]
    is_trait = rest.lower() in lexicon.LASTING_TRAITS or regex.fullmatch(r"\w+[ -]intolerant|an only child", rest)
    return [_is(clause, "is", rest)] if is_trait and "language" not in clause.subject.aspect else []


def _when(clause: Clause) -> list[Reading]:
    match = _SCHEDULE.fullmatch(clause.rest)
    if not match or clause.subject == SPEAKER:
        return []
    parts = {part: value for part, value in match.groupdict().items() if value}
    if "date" in parts:
        parts.pop("weekday", None)
    # One fact for each part, so that a new time leaves the day standing.
    prepositions = {"weekday": "on ", "date": "", "time": "at "}
    return [
        _is(
            replace(clause, rest=prepositions[part] + value) if len(parts) > 1 else clause,
            part,
            value,
            cardinality="one",
        )
        for part, value in parts.items()
    ]


def _amount(clause: Clause) -> list[Reading]:
    if not (match := _AMOUNT.fullmatch(clause.rest)):
        return []
    unit = match["unit"].strip().lower()
    measure = _MEASURES.get(unit.rpartition(" ")[2])
    is_person = clause.subject == SPEAKER or clause.subject.head in lexicon.SEVERAL
    if is_person and not unit and regex.fullmatch(r"[1-9]\d?", match["amount"]):
        measure, unit = "age", "years old"
    if clause.subject == SPEAKER and measure not in ("age", "height"):
        return []
    # An attribute has one amount in any unit. Anything else can be both 3 metres and 20 kilos.
    topic = measure or ("amount" if clause.subject.head in lexicon.ATTRIBUTES else f"amount {_kind_of(unit)}")
    return [_is(clause, measure or "amount", f"{match['amount']} {unit}".strip(), topic=topic, cardinality="one")]


def _kind_of(unit: str) -> str:
    is_duration = regex.fullmatch(r"(?:second|minute|hour|day|week)s?", unit)
    return "duration" if is_duration else "" if regex.fullmatch(r"(?:dollar|euro)s?", unit) else key_of(unit)


def _place(clause: Clause) -> list[Reading]:
    match = regex.fullmatch(r"(?:located |kept |parked |stored )?(?:in|at|on) (.+)", clause.rest)
    if not match or clause.subject.is_personal and not clause.subject.aspect:  # noqa: RUF021 - "I am in Rome" passes
        return []
    if numbered := regex.fullmatch(r"(?:the )?(\p{L}+) #?\p{L}?\d\S*|the \d+\w\w (floor)", match[1]):
        kind = (numbered[1] or numbered[2]).lower()
        return [_is(clause, kind, match[1], cardinality="one")]
    if (name := proper_name(match[1], replace(clause, lowercase=False))) and clause.rest.startswith(("in ", "located")):
        family = family_of(name) or size_of(name)
        return [_is(clause, "is_in", name, cardinality="one", family=family)]
    # "In the garage" and "in a tin" can both be true, unless it has moved.
    cardinality = "one" if clause.change else "many"
    return [_is(clause, "kept_in", match[1], cardinality=cardinality, tentative=True)]


def _kind(clause: Clause) -> list[Reading]:
    if not regex.match(r"an? ", clause.rest):
        return []
    role = clause.rest.partition(" at ")[0]
    if role.rpartition(" ")[2].lower() in lexicon.PROFESSIONS:
        return occupation(clause, clause.rest, is_only_one=False)
    is_model = regex.match(r"an? \p{Ll}?\p{Lu}", clause.rest) and clause.subject.head in lexicon.ATTRIBUTES
    family = make_or_model(clause.rest)
    return [_is(clause, "is", clause.rest, topic="which", cardinality="one", family=family)] if is_model else []


def _attribute(clause: Clause) -> list[Reading]:
    subject, rest = clause.subject, clause.rest
    label = (subject.aspect or subject.entity or "").lower()
    is_choice = regex.search(r"\b(?:favou?rite|default|main|primary|preferred)\b", label)
    if not is_choice and subject.head not in lexicon.ATTRIBUTES | lexicon.SEVERAL:
        return []
    # A name or an identifier, not a description: "my manager is Tom", not "my manager is busy".
    is_identifier = proper_name(rest, replace(clause, lowercase=False)) or regex.fullmatch(
        r"\S*[\d@/._]\S*|\+?[\d ()-]+", rest
    )
    is_named_outright = subject.head in ("title", "role", "major", "branch", "status", "theme", "shell", "type")
    if is_identifier or family_of(rest) or ((is_choice or is_named_outright) and len(rest.split()) <= 3):
        cardinality = "one" if is_identifier or clause.change or "favo" in label or family_of(rest) else "fixed"
        family = size_of(rest) if subject.head in ("location", "venue", "hometown") else None
        return [_is(clause, "is", rest, topic="which", cardinality=cardinality, family=family)]
    return []


def _anything_else(clause: Clause) -> list[Reading]:
    if match := regex.fullmatch(r"(?:un|non-?)(\w{3,}(?:ed|able|ing))", clause.rest):
        clause = replace(clause, rest=match[1], negated=not clause.negated)
    if clause.subject == SPEAKER:
        return [_is(clause, "is", clause.rest, tentative=True)] if regex.match(r"an? ", clause.rest) else []
    return [_is(clause, "is", clause.rest, tentative=True)]
