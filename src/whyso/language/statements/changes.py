"""Rules for the past tense: changes that leave a new state behind, and events with a date."""

from dataclasses import replace

import regex

from whyso.language.statements import lexicon
from whyso.language.statements.being import read_being
from whyso.language.statements.clauses import Clause
from whyso.language.statements.habits import read_present, read_use
from whyso.language.statements.keys import key_of
from whyso.language.statements.places import size_of
from whyso.language.statements.reading import (
    Reading,
    employer,
    family_of,
    is_plain_value,
    occupation,
    proper_name,
    read_as,
    residence,
)
from whyso.language.statements.subjects import SPEAKER, parse_subject
from whyso.rules.claims import Meaning

_FROM_AND_TO = regex.compile(
    r"(?:(?P<thing>(?!(?:back|over|up|down|from|to) ).+?) )??(?:(?:back|over|up|down) )?"
    r"(?:from (?P<old>.+?) )?to (?P<new>.+?)(?: from (?P<old>.+))?"
)


def read_past(clause: Clause) -> list[Reading]:
    if clause.verb == "born":
        return _birth(clause)
    changed = replace(clause, change=True)
    if clause.verb in lexicon.SETTING_VERBS and (match := _FROM_AND_TO.fullmatch(clause.rest)):
        changed = replace(changed, rest=match["new"])
        readings = _set_to(changed, match["thing"], match["old"]) or _set_to(
            _untimed(changed), match["thing"], match["old"]
        )
    else:
        changed = _untimed(changed)
        readings = _job(changed) or _began_or_ended(changed) or _became(changed)
    return readings if any(not reading.meaning.tentative for reading in readings) else readings + _event(clause)


def _untimed(clause: Clause) -> Clause:
    return replace(clause, rest=clause.rest.replace(clause.time.phrase, "").strip(" ,")) if clause.time else clause


def _birth(clause: Clause) -> list[Reading]:
    preposition, _, value = clause.rest.partition(" ")
    if preposition not in ("in", "on") or not is_plain_value(value):
        return []
    is_date = bool(regex.search(r"\d", value))
    family = None if is_date else size_of(value) or "place"
    meaning = Meaning(
        text=f"was born {clause.rest}",
        predicate="born",
        value=value,
        topic=f"born {'when' if is_date else 'where'}",
        value_key=key_of(value),
        family=family,
        cardinality="fixed",
        change=clause.change,
    )
    return [Reading(clause.subject, meaning)]


def _set_to(clause: Clause, thing: str | None, old: str | None) -> list[Reading]:
    """ "We bumped the limit to 5", "the meeting moved to Thursday", "I switched from Vim to Emacs"."""
    if clause.time and clause.time.phrase in clause.rest and clause.rest != clause.time.phrase:
        return []
    subject = parse_subject(thing.split()) if thing else clause.subject
    if not subject or not is_plain_value(clause.rest):
        return []
    clause, new = replace(clause, subject=subject), clause.rest
    is_person = (subject.is_personal and not subject.aspect) or subject.head in lexicon.SEVERAL | _PEOPLE
    is_person = is_person or not subject.is_definite
    is_technical = family_of(new) or regex.fullmatch(r"(?i)port \d+", new) or clause.verb in ("migrate", "port")
    if clause.verb == "rename":
        return read_being(replace(clause, rest=f"called {new}"))
    if subject.head not in lexicon.ATTRIBUTES and (
        is_technical or (is_person and clause.verb in ("switch", "upgrade"))
    ):
        return _switched(clause, new, old)
    if is_person:
        return residence(clause, new) if clause.verb in ("move", "relocate") and not thing else []
    if clause.verb in ("go", "drop", "cut", "rise", "push") and not regex.search(r"\d|day$", new):
        return []
    sure = [reading for reading in read_being(clause) if not reading.meaning.tentative]
    return sure or (read_being(replace(clause, rest=f"in {new}")) if clause.verb in ("move", "relocate") else [])


def _switched(clause: Clause, new: str, old: str | None) -> list[Reading]:
    readings = read_use(clause, new, is_only_one=True, replaces=old)
    return readings + ([_gone(clause, old), *_no_longer(clause, old, "drink", "eat", "drive", "take")] if old else [])


def _job(clause: Clause) -> list[Reading]:
    phrase = f"{clause.verb} {clause.rest}"
    if match := regex.fullmatch(
        r"(?:start|begin|get|take|land\w*) (?:work(?:ing)?|(?:a|my) (?:new )?(?:job|role)|)"
        r" ?(?:at|with|for) (.+)",
        phrase,
    ):
        return employer(clause, match[1])
    if match := regex.fullmatch(r"promoted to (.+)", phrase):
        return occupation(clause, match[1], is_only_one=True)
    if clause.verb == "join":
        # It may be a club, so with no role named it only raises the question.
        unsure = {"cardinality": "fixed", "tentative": True, "change": False}
        if " as " in clause.rest:
            return employer(clause, clause.rest)
        joined = employer(clause, clause.rest, **unsure)
        return [replace(each, meaning=replace(each.meaning, text=f"joined {clause.rest}")) for each in joined]
    if match := regex.fullmatch(r"(?:quit|leave) my job(?: at (.+))?", phrase):
        ended = replace(clause, negated=True)
        return (
            employer(ended, match[1])
            if match[1]
            else [read_as(ended, "have", "that job", "works_at", "", tentative=True)]
        )
    if clause.verb in ("leave", "quit") and proper_name(clause.rest, replace(clause, lowercase=False)):
        return employer(replace(clause, negated=True), clause.rest, tentative=True)
    return []


def _began_or_ended(clause: Clause) -> list[Reading]:
    match = regex.fullmatch(
        r"(start|begin|quit|stop|give up|sell|cancel|get rid of) (.+)", f"{clause.verb} {clause.rest}"
    )
    if not match:
        return []
    first, _, rest = match[2].partition(" ")
    verb, form = ("be", "ing") if first == "being" else lexicon.VERB_FORMS.get(first.lower(), ("", ""))
    began = match[1] in ("start", "begin")
    if form == "ing":  # "started using" adds one more; it need not replace another
        return read_present(
            replace(clause, verb=verb, rest=rest, tense="present", negated=not began, addition=verb == "use")
        )
    thing = regex.sub(r"^(?:my|our|the) ", "", match[2])
    if began or not is_plain_value(thing):
        return []
    if match[1] in ("quit", "stop", "give up"):
        return _no_longer(clause, thing, "drink", "eat", "play", "use", "take", "learn", "study")
    return [_gone(clause, thing), *_no_longer(clause, thing, "drive", "ride", "use")]


def _gone(clause: Clause, thing: str) -> Reading:
    meaning = {"topic": f"has {key_of(thing)}", "value_key": "", "negated": True, "tentative": True}
    return read_as(clause, "have", f"the {thing}", "has", thing, **meaning)


def _no_longer(clause: Clause, thing: str, *verbs: str) -> list[Reading]:
    """Whichever of these was believed of the thing has ended."""
    return [
        read_as(clause, verb, thing, lexicon.third_person(verb), thing, negated=True, tentative=True) for verb in verbs
    ]


def _became(clause: Clause) -> list[Reading]:
    present = replace(clause, tense="present")
    if match := regex.fullmatch(r"turn (on|off) (.+)|(enable|disable) (.+)", f"{clause.verb} {clause.rest}"):
        thing, *where = regex.split(r" (?=(?:on|for|in) )", match[2] or match[4], maxsplit=1)
        state = " ".join([{"on": "enabled", "off": "disabled"}.get(match[1], f"{match[3]}d"), *where])
        subject = parse_subject(thing.split())
        return read_being(replace(present, subject=subject, rest=state)) if subject else []
    if clause.verb in ("become", "turn") or (clause.verb == "go" and clause.rest in lexicon.STATES):
        return read_being(present)
    states = {
        "marry": "married",
        "divorced": "divorced",
        "enable": "enabled",
        "disable": "disabled",
        "cancel": "cancelled",
    }
    is_passive = clause.spoken_verb.startswith(("got ", "was ", "were ", "has been ", "have been "))
    return read_being(replace(present, rest=states[clause.verb])) if is_passive and clause.verb in states else []


def _event(clause: Clause) -> list[Reading]:
    time, rest = clause.time, _untimed(clause).rest
    if clause.subject != SPEAKER or not time or not time.start or not rest or not is_plain_value(rest):
        return []
    if clause.verb in ("live", "work", "have", "use") or clause.spoken_verb in ("felt", "wanted", "needed"):
        return []
    words = f"{clause.spoken_verb} {' '.join(rest.split())}"
    topic = f"did {key_of(words)} {time.label}"
    meaning = Meaning(text=f"{words} {time.label}", predicate="did", value=words, topic=topic, valid_from=time.start)
    return [Reading(clause.subject, meaning)]


_PEOPLE = frozenset(("mother", "father", "mom", "mum", "dad", "parents", "wife", "husband", "partner", "family"))
