"""A sentence as simple clauses: who, which verb, and the rest, with negation and cues of change lifted out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

import regex

from whyso.language.dates import PastTime, find_past_time
from whyso.language.statements.lexicon import VERB_FORMS
from whyso.language.statements.subjects import SPEAKER, Subject, parse_subject
from whyso.language.terms import IRREGULAR_FORMS

Tense = Literal["present", "past"]


def _pattern(text: str) -> regex.Pattern[str]:
    return regex.compile(text, regex.IGNORECASE)


_BREAK = _pattern(
    r"\s*[;—–(]\s*|\s+-\s+|,? (?:but|so|because|although|though|which|while|since(?= (?:i|we|my|the)\b))\s+"
    r"|(?:,? and|,)\s+(?=(?:now )?(?:i|we|my|our|the|it|he|she|they|there|that|this)\b)"
    r"|,? and (?=(?:now )?(?:live|work|have|am|use|drive|speak)\b)|, (?=not\b)"
)
_CONTRACTIONS = [
    (_pattern(pattern), spelt_out)
    for pattern, spelt_out in (
        (r"’", "'"),
        (r"\s+", " "),
        (r",? (?:lol|haha|btw|tbh|by the way|though)\W*$", ""),
        (r",? (?:in|over|during|last|this) (?:the )?(?:spring|summer|autumn|fall|winter)\b", ""),
        (r"\b(?:please |just |you can )?call me (?=(?-i:\p{Lu})\w+\W*$)", "my nickname is "),
        (r"\bcan(?:'t|not| not) (?:stand|bear)\b", "hate"),
        (r"\bcan(?:'t|not) (?=eat|drink|drive|swim|speak)", "do not "),
        (r"\breplaced (?:my |our |the )?(.{1,40}?) with ", r"switched from \1 to "),
        (r"\bgave up on\b", "gave up"),
        (r"\bcan (?=swim|drive|speak)", ""),
        (r"\b(do|does|is|are|has|have|was|did)n'?t\b", r"\1 not"),
        (r"\bi'?m\b", "I am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"\b(have|has) got\b(?! to)", r"\1"),
        (r"(?<=\bname|\bbirthday|\bdeadline)'s\b", " is"),
    )
]
_OPENING = _pattern(
    r"^(?:(?:oh|ugh|omg|lol|ok(?:ay)?|well|so|and|but|yes|yeah|no|hi|hey|hello|sorry|wait|btw|fyi|anyway"
    r"|by the way|honestly"
    r"|also|plus|guess what|for the record|just so you know|remember that|note that|please remember that)\b[,! ]+)+"
)
_CHANGE = _pattern(
    r",? ?\b(?:now(?:adays)?|these days|any ?more|any longer|actually|recently|finally|again|instead(?! of)"
    r"|from now on|going forward|officially|i meant?|just(?= \w+ed\b| got| quit| left| sold| bought| gave| became))\b,?"
)
_ADDITION = _pattern(r",? ?\b(?:also|too$|as well$)")
_FILLER = _pattern(r" \b(?:really|still|currently|absolutely|definitely|usually|mostly|always|totally|truly)\b")
_PASSING = _pattern(
    r"\b(?:will|'ll|gonna|going to|want to|plan(?:ning)? to|about to|next (?:week|month|year)|right now|for now"
    r"|at the moment|tonight|temporarily|sometimes|almost|nearly|when|until|once|except|or)\b"
)
_SETS_THE_SCENE = _pattern(r"(?:when|once|until|next|tomorrow|someday|one day|for now|this week|in the future)\b")
_AUXILIARY = frozenset(("am", "is", "are", "was", "were", "do", "does", "did", "no", "never"))
_LONGEST_SUBJECT = 7
_LONGEST_LEAD_IN = 4


@dataclass(frozen=True)
class Clause:
    subject: Subject
    verb: str  # its base form
    rest: str
    tense: Tense = "present"
    spoken_verb: str = ""
    negated: bool = False
    change: bool = False
    addition: bool = False  # "also": it replaces nothing
    time: PastTime | None = None
    is_guess: bool = False
    lowercase: bool = False  # the writer uses no capitals, so their absence says nothing


def clauses_of(sentence: str, now: datetime | None, zone_of: datetime) -> Iterator[Clause]:
    for pattern, spelt_out in _CONTRACTIONS:
        sentence = pattern.sub(spelt_out, sentence)
    lowercase = regex.sub(r"\bI\b", "i", sentence)[1:].islower()
    previous: Clause | None = None
    lead_in = before = ""
    for number, part in enumerate(_BREAK.split(regex.sub(r"[^\w%+#'\"]+$", "", sentence))):
        implied = SPEAKER if number == 0 else previous.subject if previous else None
        part = _OPENING.sub("", part)
        if previous is None and number and _SETS_THE_SCENE.match(before):  # "When I retire, I move to Faro"
            return
        before = part
        if previous := _clause(f"{lead_in} {part}".strip(), implied, now, zone_of):
            yield replace(previous, lowercase=lowercase)
        lead_in = _lead_in(part, now, zone_of) if previous is None else ""


def _lead_in(part: str, now: datetime | None, zone_of: datetime) -> str:
    """What a fragment such as "Actually" or "Last week" lends to the clause after it."""
    if len(part.split()) > _LONGEST_LEAD_IN:
        return ""
    time = find_past_time(part, now, zone_of)
    return time.phrase if time else "now" if _CHANGE.search(part) else ""


def _clause(text: str, implied: Subject | None, now: datetime | None, zone_of: datetime) -> Clause | None:
    if _PASSING.search(text):
        return None
    text, changes = _CHANGE.subn(" ", text)
    text, additions = _ADDITION.subn(" ", text)
    time = find_past_time(text, now, zone_of)
    if time and text.strip().startswith(time.phrase):  # "Last week I moved" reads as "I moved last week"
        text = f"{text.strip().removeprefix(time.phrase).lstrip(', ')} {time.phrase}"
    words = _FILLER.sub("", text).split()
    for place in range(min(len(words), _LONGEST_SUBJECT + 1)):
        if not _could_be_verb(words, place):
            continue
        subject = parse_subject(words[:place]) if place else implied
        if subject and (clause := _verb_phrase(subject, words[place:])):
            if place == 0 and implied is SPEAKER and not _may_drop_its_subject(clause):
                continue
            return replace(clause, change=clause.change or changes > 0, addition=additions > 0, time=time)
    return _with_unknown_verb(words, change=changes > 0)


def _with_unknown_verb(words: list[str], change: bool) -> Clause | None:
    """ "The gateway retries failed calls": a guess, good only for meeting its own denial."""
    for place, word in enumerate(words[: min(len(words) - 1, _LONGEST_SUBJECT)]):
        if (
            place > (words[0].lower() in ("the", "my", "our"))
            and regex.fullmatch(r"\p{Ll}{2,}[^su']s", word)
            and (subject := parse_subject(words[:place]))
        ):
            verb = regex.sub(r"(?<=ss|sh|ch|x)es$|s$", "", regex.sub(r"ies$", "y", word))
            return Clause(subject, verb, " ".join(words[place + 1 :]), change=change, is_guess=True)
    return None


def _may_drop_its_subject(clause: Clause) -> bool:
    """ "Moved to Porto" is about the speaker. "Use Postgres" is an order."""
    return clause.tense == "past" and clause.verb in ("move", "relocate", "switch", "quit")


def _could_be_verb(words: list[str], place: int) -> bool:
    word, before = words[place].lower(), words[place - 1].lower() if place else ""
    if before in ("i", "we") or word in _AUXILIARY:
        return True
    if word not in VERB_FORMS or before in ("the", "my", "our") or before.endswith("'s"):
        return False
    following = [later.lower() for later in words[place + 1 : place + 3]]
    if {"is", "are", "was", "has"}.intersection(following):  # a noun, as in "the API rate limit is"
        return False
    form = VERB_FORMS[word][1]
    return form in ("third", "past") or (form == "base" and (place == 0 or (before.endswith("s") and word != "like")))


def _verb_phrase(subject: Subject, words: list[str]) -> Clause | None:
    phrase = " ".join(words)
    if match := regex.match(r"(?i)(am|is|are) (not |no longer )?(.+)", phrase):
        ended = (match[2] or "").lower() == "no longer "
        return _after_be(Clause(subject, "be", match[3], negated=bool(match[2]), change=ended))
    if match := regex.match(r"(?i)(?:was|were|(?:has|have) been|got) (\w+) ?(.*)", phrase):
        verb, form = VERB_FORMS.get(match[1].lower(), (match[1].lower(), ""))
        if form == "ing" and not phrase.lower().startswith("w"):  # "have been living in"
            return Clause(subject, verb, match[2])
        if (_is_past(match[1].lower()) and verb in VERB_FORMS) or verb in ("born", "promoted", "divorced"):
            return Clause(
                subject, verb, match[2], "past", spoken_verb=" ".join(words[: -len(match[2].split()) or None])
            )
    if match := regex.match(r"(?i)((?:do|does) not|never|no longer|used to) (\w+) ?(.*)", phrase):
        verb, form = VERB_FORMS.get(match[2].lower(), (match[2].lower(), "base"))
        ended = match[1].lower() in ("no longer", "used to")
        return Clause(subject, verb, match[3], negated=True, change=ended) if form in ("base", "third") else None
    if match := regex.match(
        r"(?i)(?:have|has) (never |not )?(been to|visited|tried|met|read|seen|written) (.+)", phrase
    ):
        return Clause(subject, "have", f"{match[2]} {match[3]}", negated=bool(match[1]), is_guess=True)
    if words[0].lower() in ("have", "has") and len(words) > 1 and _is_past(words[1].lower()):
        return _perfect(subject, words[1:])
    word = words[0].lower()
    verb, _ = VERB_FORMS.get(word, (word, ""))
    if word in _AUXILIARY:
        return None
    return Clause(subject, verb, " ".join(words[1:]), "past" if _is_past(word) else "present", spoken_verb=word)


def _after_be(clause: Clause) -> Clause:
    first, _, rest = clause.rest.partition(" ")
    if first.lower() in ("living", "working", "using", "running", "taking", "studying", "learning"):
        return replace(clause, verb=VERB_FORMS[first.lower()][0], rest=rest)
    return clause


def _perfect(subject: Subject, words: list[str]) -> Clause:
    word, rest = words[0].lower(), " ".join(words[1:])
    verb = VERB_FORMS.get(word, (word, ""))[0]
    goes_on = regex.search(r"(?i)\bsince\b|\bfor \w+ (?:years|months)$", rest)
    rest = regex.sub(r"(?i) for \w+ (?:years|months)$", "", rest)
    return Clause(subject, verb, rest, "present" if goes_on else "past", spoken_verb=f"has {word}")


def _is_past(word: str) -> bool:
    if word in VERB_FORMS:
        return VERB_FORMS[word][1] == "past" or word in ("set", "cut")
    return (word.endswith("ed") and len(word) > 4 and not word.endswith("eed")) or (
        word in IRREGULAR_FORMS and word not in ("children", "people", "women", "men", "feet", "teeth", "mice")
    )
