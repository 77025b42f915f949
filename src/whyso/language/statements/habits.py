"""Rules for other verbs in the present: lives in, works at, has, uses, likes."""

from dataclasses import replace

import regex

from whyso.language.statements import lexicon
from whyso.language.statements.being import read_being
from whyso.language.statements.clauses import Clause
from whyso.language.statements.keys import NUMBER, key_of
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
from whyso.language.statements.subjects import SPEAKER

_BUILT_ON = regex.compile(r"(?:hosted|deployed|built|written|stored) (?:on|in|with|to) (.+)")
_STANDS_ALONE = frozenset(("smoke", "vape", "drink", "drive", "swim", "jog", "meditate", "cycle", "run"))


def read_present(clause: Clause) -> list[Reading]:
    if not is_plain_value(regex.sub(r"^one ", "1 ", clause.rest)):
        return []
    if clause.is_guess:
        return [
            read_as(clause, clause.verb, clause.rest, lexicon.third_person(clause.verb), clause.rest, tentative=True)
        ]
    if clause.verb in ("be", "stay", "remain"):
        if match := _BUILT_ON.fullmatch(clause.rest):
            return read_use(clause, match[1], clause.change or family_of(match[1]) in lexicon.ONE_AT_A_TIME_FAMILIES)
        return read_being(clause)
    if clause.verb not in lexicon.HABIT_VERBS:
        return [] if clause.verb in lexicon.MOMENTARY_VERBS and clause.subject.is_personal else _any_habit(clause)
    if not clause.rest and clause.verb not in _STANDS_ALONE:
        return []
    for rule in (_life_and_work, _liking, _preference, _having, _technology, _measured):
        if (readings := rule(clause)) is not None:
            return readings
    return _any_habit(clause)


def read_use(clause: Clause, thing: str, is_only_one: bool, replaces: str | None = None) -> list[Reading]:
    words = f"{clause.rest}" if clause.verb != "use" and clause.tense == "present" else thing
    verb = clause.verb if clause.tense == "present" else "use"
    if match := regex.fullmatch(r"(?i)port (\d+)", thing):
        # A server runs on one port, but may use several.
        return [
            read_as(
                clause, verb, words, "port", thing, cardinality="one" if verb != "use" or clause.change else "fixed"
            )
        ]
    name, *purpose = regex.split(r" (?:for|as|at|in|on) ", thing, maxsplit=1)
    family = family_of(name)
    if match := regex.fullmatch(r"(.*?\p{L}) v?\d[\d.]*(?: with \S+ v?\d[\d.]*)?", name):  # one version at a time
        family, is_only_one = family if is_only_one and family else key_of(match[1]), True
    is_only_one = is_only_one and bool(family)
    # What is used for one purpose does not displace what is used for another.
    family = (
        f"{family} {key_of(purpose[0])}" if family and purpose and not purpose[0].startswith(("my", "our")) else family
    )
    is_named = family or regex.search(r"\p{Lu}", name)
    meaning = {"family": family, "replaces": replaces and key_of(replaces), "tentative": not is_named and not replaces}
    return [read_as(clause, verb, words, "uses", thing, cardinality="one" if is_only_one else "many", **meaning)]


def _life_and_work(clause: Clause) -> list[Reading] | None:
    preposition, _, rest = clause.rest.partition(" ")
    readings = None
    match clause.verb, preposition:
        case "live", "in":
            readings = residence(clause, rest)
        case "live", "at" if regex.match(r"\d", rest):
            readings = [read_as(clause, "live", clause.rest, "address", rest, cardinality="one")]
        case "work", "at" | "for":  # one can work for a person as well as at a company
            readings = employer(clause, rest, cardinality="one" if preposition == "at" or clause.change else "fixed")
        case "work", "as":
            readings = occupation(clause, rest, is_only_one=True)
        case "report", "to" if name := proper_name(rest, clause):
            manager = replace(clause.subject, aspect=f"{clause.subject.aspect} manager".strip())
            readings = read_being(replace(clause, subject=manager, rest=name))
        case "commute", "by":
            readings = [
                read_as(
                    clause, "commute", clause.rest, "commutes", rest, cardinality="one" if clause.change else "many"
                )
            ]
        case "drive", "a" | "an":
            cardinality = "one" if regex.search(r"\p{Lu}", rest) or clause.change else "many"
            family = make_or_model(rest) if regex.search(r"\p{Lu}", rest) else None
            readings = [read_as(clause, "drive", clause.rest, "drives", rest, cardinality=cardinality, family=family)]
    return readings or None


def _liking(clause: Clause) -> list[Reading] | None:
    if clause.verb not in lexicon.LIKING:
        return None
    dislikes = lexicon.LIKING[clause.verb]
    thing = regex.sub(r" (?:a lot|very much|at all|best|most)$", "", clause.rest)
    if (dislikes and clause.negated) or regex.match(r"the |to (?:hear|know|see|say)\b", thing):
        return []  # "I don't hate it" says little, and "I love the colours" is about what is on the table
    verb = "dislike" if dislikes else "like"
    readings = [read_as(clause, verb, each, "likes", each) for each in _listed(thing)]
    return [replace(r, meaning=replace(r.meaning, negated=dislikes or clause.negated)) for r in readings]


def _preference(clause: Clause) -> list[Reading] | None:
    if clause.verb != "prefer" or clause.negated:
        return None
    if match := regex.fullmatch(r"(.+?) (?:over|to|rather than|instead of) (.+)", clause.rest):
        topic = f"prefers {' / '.join(sorted(map(key_of, match.groups())))}"
        return [read_as(clause, "prefer", clause.rest, "prefers", match[1], topic=topic, cardinality="one")]
    # Dark mode and light mode are rivals; short answers and polite answers need not be.
    words = clause.rest.lower().split()
    is_setting = len(words) == 2 and words[1] in ("mode", "theme", "seat", "seats", "units")
    family = key_of(words[1]) if is_setting else family_of(clause.rest)
    return [
        read_as(
            clause,
            "prefer",
            clause.rest,
            "prefers",
            clause.rest,
            family=family,
            cardinality="one" if family else "many",
        )
    ]


def _having(clause: Clause) -> list[Reading] | None:
    if clause.verb not in ("have", "own"):
        return None
    if match := regex.fullmatch(r"an? (.+) allergy", clause.rest):
        return read_being(replace(clause, rest=f"allergic to {match[1]}"))
    readings = []
    for each in _listed(clause.rest):
        match = regex.fullmatch(rf"(?:only )?(an?|no|any|{NUMBER.pattern[4:]}) ([\w' -]+)", each)
        words = match[2].lower().split() if match else []
        if not match or len(words) > 3 or lexicon.VAGUE.intersection(words) or "to" in words:
            continue
        count = match[1] if NUMBER.fullmatch(match[1]) else ""
        is_none = match[1] == "no" or key_of(count) == "0"
        meaning = {"topic": f"has {key_of(match[2])}", "value_key": "" if is_none else key_of(count)}
        is_lasting = clause.verb == "own" or words[-1].rstrip("s") in _KEPT or bool(regex.search(r"\p{Lu}", each))
        cardinality = "one" if count and not is_none else "many"
        reading = read_as(
            clause, "have", each, "has", each, cardinality=cardinality, tentative=not (is_lasting or count), **meaning
        )
        readings.append(replace(reading, meaning=replace(reading.meaning, negated=clause.negated or is_none)))
    return readings


def _technology(clause: Clause) -> list[Reading] | None:
    if clause.verb == "use":
        match = regex.fullmatch(r"(.+) instead of (.+)", clause.rest)
        if match:
            return read_use(replace(clause, change=True), match[1], is_only_one=True, replaces=match[2])
        if regex.search(r"(?i), (?:and |but )?(?:never|not|no)\b", clause.rest):  # what follows is ruled out, not used
            return []
        things = _listed(clause.rest)
        return [r for thing in things for r in read_use(clause, thing, clause.change and len(things) == 1)]
    match = regex.fullmatch(r"(?:on|to) (.+)", clause.rest)
    if clause.verb not in ("run", "listen", "deploy") or not match or clause.subject == SPEAKER:
        return None
    if not (family_of(match[1]) or regex.search(r"\d|^\p{Lu}\w+(?<!days|day)$", match[1])):
        return None
    return read_use(clause, match[1], clause.change or family_of(match[1]) in lexicon.ONE_AT_A_TIME_FAMILIES)


def _measured(clause: Clause) -> list[Reading] | None:
    """The words around the number say what is measured."""
    numbers = NUMBER.findall(clause.rest)
    if clause.verb not in lexicon.MEASURING_VERBS or len(numbers) != 1:
        return None
    around = regex.sub(r"\b(?:every|each|a|per) day\b", "daily", NUMBER.sub(" ", clause.rest))
    meaning = {"topic": f"{clause.verb} # {key_of(around)}", "value_key": key_of(numbers[0]), "cardinality": "one"}
    return [read_as(clause, clause.verb, clause.rest, lexicon.third_person(clause.verb), clause.rest, **meaning)]


def _any_habit(clause: Clause) -> list[Reading]:
    rest = clause.rest or ("alcohol" if clause.verb == "drink" else "")
    is_sure = clause.verb in _TELLING or (clause.verb in _STANDS_ALONE and clause.subject == SPEAKER)
    is_sure = is_sure and not (
        clause.verb in ("work", "live") and not regex.match(r"remotely|from|with|alone|in ", rest)
    )
    is_whole_list = clause.verb in ("speak", "play", "eat", "drink")
    return [
        read_as(clause, clause.verb, each, lexicon.third_person(clause.verb), each, tentative=not is_sure)
        for each in (_listed(rest) if is_whole_list else [rest])
    ]


def _listed(words: str) -> list[str]:
    parts = regex.split(r",? and |, ", words)
    return parts if all(len(part.split()) <= 3 for part in parts) else [words]


_KEPT = lexicon.SEVERAL | frozenset(
    ("dog", "cat", "pet", "puppy", "kitten", "horse", "car", "bike", "boat", "children", "house")
)
_TELLING = frozenset(
    """speak eat drink play study teach attend ride manage lead maintain support expose accept coach volunteer
    collect learn commute run work live take""".split()  # noqa: SIM905
)
