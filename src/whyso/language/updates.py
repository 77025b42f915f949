"""Whether a later message outdates an earlier one, where no fact was drawn from either."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from whyso.language.dates import MONTHS, WEEKDAYS
from whyso.language.names import names_in
from whyso.language.quantities import quantities_in
from whyso.language.terms import terms_of

_MOST_CHARS = 4000
_CODE = regex.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`|^.*\[[mf]_[0-9a-f]{3,}[^\n]*", regex.MULTILINE)
_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+|\n")
# These say that something is no longer as it was, with or without a number.
_REVERSAL = regex.compile(
    r"(?i)\b(?:no longer|any ?more|instead|after all|scratch that|change of plans?|correction|from now on|called off"
    r"|(?:mov|switch|chang|push|shift|migrat|upgrad|downgrad)ed\b(?! (?:me|us|him|her|you)\b)[^.,;]{0,40}\b(?:to|back)"
    r"|replaced|renamed|relocated|rescheduled|postponed|cancell?ed|dropped|scrapped|ditched"
    r"|(?:is|are|it['’]s) now)\b"
)
_CHANGE = regex.compile(
    r"(?i)\b(?:now|new|actually|recently|latest|updated?|revised|adjusted|extended|increased|decreased|raised|reduced"
    r"|lowered|cut|improved|grown|grew|rose|reached|went (?:up|down)|(?:up|down) to|make (?:it|that))\b"
)
_SUPPOSED = regex.compile(r"(?i)^\W*(?:what if|if|suppose|imagine|should|could|would|shall|is|are|has|was|did)\b")
_EMPTY_WORDS = frozenset(
    terms_of(
        """now new actually recently longer anymore instead moved switched changed replaced trying try help want make
        sure like need know think get got going go thanks great good really kinda thing things way lot well one still
        use using also wondering figure hey wow oh yeah last next time"""
    )
) | set(terms_of(" ".join([*MONTHS, *WEEKDAYS])))
_REACH = 90  # characters either side of a quantity that say what it is of


@dataclass(frozen=True)
class Point:
    """A quantity with the words around it, or a whole sentence."""

    kind: str | None
    value: str | None
    topic: frozenset[str]
    names: frozenset[str]
    signals_change: bool


def points_in(text: str) -> list[Point]:
    sentences = _SENTENCE_END.split(_CODE.sub("\n", text)[:_MOST_CHARS])
    return [point for sentence in sentences if not _SUPPOSED.match(sentence) for point in _points(sentence)]


def outdates(later: Sequence[Point], earlier: Sequence[Point]) -> float:
    """0 if it does not; otherwise the more, the likelier."""
    said_before = {(point.kind, point.value) for point in earlier}
    news = [p for p in later if ((p.kind, p.value) not in said_before if p.kind else p.signals_change)]
    return max((_likelihood(new, old) for new in news for old in earlier if new.kind == old.kind), default=0)


def _likelihood(new: Point, old: Point) -> float:
    shared = len(new.topic & old.topic)
    if not shared or (new.names and old.names and not new.names & old.names and new.kind):
        return 0  # Ana's rent is not Bo's
    closeness = shared / (len(new.topic) * len(old.topic)) ** 0.5
    if not new.kind:
        is_enough = not old.signals_change or new.topic != old.topic
        return closeness if is_enough and shared >= 2 and closeness >= 0.4 else 0
    if new.signals_change:
        return closeness + 0.2 if closeness >= (0.2 if shared >= 2 else 0.4) else 0
    return closeness if shared >= 2 and closeness >= 0.4 else 0


def _points(sentence: str) -> Iterator[Point]:
    quantities = quantities_in(sentence)
    labels = {quantity.value for quantity in quantities if quantity.kind == "label"}
    is_reversal = bool(_REVERSAL.search(sentence))
    yield Point(None, None, _topic(sentence), frozenset(), is_reversal)
    for quantity in quantities:
        if quantity.kind != "label":
            around = sentence[max(quantity.start - _REACH, 0) : quantity.end + _REACH]
            names = labels or {name.key for name in names_in(around) if name.certain or _is_subject(name.text, around)}
            signals_change = is_reversal or bool(_CHANGE.search(around))
            yield Point(
                quantity.kind,
                quantity.value,
                _topic(around) - set(quantity.kind.split()[1:]),
                frozenset(names),
                signals_change,
            )


def _is_subject(word: str, text: str) -> bool:
    """A capital that opens a sentence is a name if a verb follows, as in "Rex gets"."""
    return regex.search(rf"{regex.escape(word)} \p{{Ll}}+(?:s|ed)\b", text) is not None


def _topic(text: str) -> frozenset[str]:
    return frozenset(term for term in terms_of(text) if term not in _EMPTY_WORDS and not regex.search(r"\d", term))
