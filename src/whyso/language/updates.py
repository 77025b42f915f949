"""Whether a later message outdates an earlier one, where no fact was drawn from either."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

import regex

from whyso.language.dates import MONTHS, WEEKDAYS
from whyso.language.names import names_in
from whyso.language.quantities import Quantity, agree, quantities_in
from whyso.language.statements.lexicon import HABIT_VERBS
from whyso.language.terms import terms_of
from whyso.rules.framing import CITING_LINE

_MOST_CHARS = 4000
_MOST_CHARS_AT_RECALL = 1000
_CODE = regex.compile(rf"(?s:```.*?(?:```|\Z))|`[^`\n]*`|{CITING_LINE}")
_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+|\n")
# These say that something is no longer as it was, with or without a number.
_REVERSAL = regex.compile(
    r"(?i)\b(?:no longer|any ?more|instead|after all|scratch that|change of plans?|correction|from now on|called off"
    r"|(?:mov|switch|chang|push|shift|migrat|upgrad|downgrad)ed\b(?! (?:me|us|him|her|you)\b)[^.,;]{0,40}\b(?:to|back)"
    r"|replaced|renamed|relocated|rescheduled|postponed|cancell?ed|slipped|delayed"
    r"|scrapped|ditched|(?:is|are|it['’]s) now)\b"
)
_CHANGE = regex.compile(
    r"(?i)\b(?:now|(?<!\ba )new|actually|recently|latest|updated?|revised|adjusted|extended|increased|decreased"
    r"|raised|reduced|lowered|cut|improved|grown|grew|rose|reached|went (?:up|down)|(?:up|down) to"
    r"|make (?:it|that))\b"
)
_SUPPOSED = regex.compile(
    r"(?i)^\W*(?:what if|if|suppose|imagine|should|could|would|shall|is|are|has|was|do|does|did)\b"
    r"|\b(?:(?:i|we) might|maybe|perhaps)\b"
)
_EMPTY_WORDS = frozenset(
    terms_of(
        """now new actually recently longer anymore instead moved switched changed replaced trying try help want make
        sure like need know think get got going go thanks great good really kinda thing things way lot well one still
        use using also wondering figure hey wow oh yeah last next time"""
    )
) | set(terms_of(" ".join([*MONTHS, *WEEKDAYS])))
_COMMON_VERBS = frozenset(terms_of(" ".join([*HABIT_VERBS, "happen occur keep send put come"])))
_DENIED = regex.compile(r"(?i)(?:\bnot|n['’]t|\bnever)(?: been| be| yet)* $")
_ONE_OCCASION = regex.compile(r"(?i)\b(?:yesterday|today|tonight|last (?:night|week\w*)|this (?:morning|afternoon))\b")
_OWNER = regex.compile(r"\b(?!(?:It|That|There|Here|What|Let|He|She)\b)(\p{Lu}\p{Ll}+)['’]s\b")
_CALCULATION = regex.compile(r"\d\)? ?[=≈×*^+] ?\(?\d|\b\d+/\d+\b(?!/)[^/]*\b\d+/\d|\) ?[=≈] ?\d")
_BEFORE_A_FORMER_VALUE = regex.compile(r"(?i)\bfrom (?:about |around )?$")
_BRIEF = 8  # terms; in so few, one that differs is no accident of wording
_REACH = 90  # characters either side of a quantity that say what it is of


@dataclass(frozen=True)
class Point:
    """A quantity with the words around it, or a whole sentence."""

    kind: str | None
    value: str | None
    topic: frozenset[str]
    names: frozenset[str]
    signals_change: bool
    qualified: frozenset[tuple[str, str]]  # each term with the one just before it, as in "garage door"


def points_in(text: str) -> list[Point]:
    sentences = _SENTENCE_END.split(_CODE.sub("\n", text)[:_MOST_CHARS])
    told = (each for each in sentences if not _SUPPOSED.search(each) and not _CALCULATION.search(each))
    return [point for sentence in told for point in _points(sentence)]


def outdates(later: Sequence[Point], earlier: Sequence[Point], must_say_so: bool = False) -> float:
    """0 if it does not; otherwise the more, the likelier."""
    news = [
        new
        for new in later
        if new.signals_change or (new.kind and not must_say_so)
        if not any(new.value and old.value and new.kind == old.kind and agree(new.value, old.value) for old in earlier)
    ]
    return max((_likelihood(new, old) for new in news for old in earlier if new.kind == old.kind), default=0)


def restates(later: str, earlier: str, topic: Set[str]) -> bool:
    """Whether it gives another value for something that both say of this topic."""
    sentence, news = _values_on(topic, later)
    if not news or any(owner not in earlier for owner in _OWNER.findall(sentence)):
        return False
    olds = _values_on(topic, earlier)[1]
    for new in news:
        alike = [old for old in olds if _measures_the_same(new, old) and not _are_siblings(new, old)]
        if alike and not any(agree(new.value or "", old.value or "") for old in alike):
            return True
    return False


def _values_on(topic: Set[str], text: str) -> tuple[str, list[Point]]:
    """The sentence that says most of the topic, and its quantities."""
    sentences = _SENTENCE_END.split(_CODE.sub("\n", text[:_MOST_CHARS_AT_RECALL]))
    overlap, sentence = max((len(topic & set(terms_of(sentence))), sentence) for sentence in sentences)
    if not overlap or _SUPPOSED.search(sentence) or _ONE_OCCASION.search(sentence):
        return sentence, []
    quantities = [quantity for quantity in quantities_in(sentence) if quantity.kind != "label"]
    changes = (
        {word.lower() for word in _CHANGE.findall(sentence) + _REVERSAL.findall(sentence)} if quantities else set()
    )
    # News of a change tends to be brief, but "my new bike" is no change to anything else.
    if not quantities or (overlap < min(len(topic), 2) and changes <= {"new"}):
        return sentence, []
    words = _topic(sentence)
    qualified = _qualified(sentence) if len(words) <= 2 * _BRIEF else frozenset()
    return sentence, [Point(q.kind, q.value, words, frozenset(), bool(changes), qualified) for q in quantities]


def _measures_the_same(new: Point, old: Point) -> bool:
    """Two prices or dates are mostly of two things, unless a change is spoken of. Two counts of one noun are not."""
    is_a_count = (old.kind or "").startswith("number ")
    if new.signals_change:
        return new.kind == old.kind or (new.kind == "number" and is_a_count)
    return new.kind == old.kind and is_a_count


def _likelihood(new: Point, old: Point) -> float:
    shared = len(new.topic & old.topic)
    if not shared or _are_siblings(new, old):
        return 0
    closeness = shared / (len(new.topic) * len(old.topic)) ** 0.5
    if not new.kind:
        is_news = not old.signals_change or new.topic != old.topic
        return closeness if is_news and shared >= 2 and closeness >= 0.4 else 0
    if new.signals_change:
        return closeness + 0.2 if closeness >= (0.2 if shared >= 2 else 0.4) else 0
    is_brief = max(len(new.topic), len(old.topic)) <= _BRIEF
    is_about_another = is_brief and new.topic - old.topic and old.topic - new.topic
    return closeness if shared >= 2 and closeness >= 0.4 and not is_about_another else 0


def _are_siblings(new: Point, old: Point) -> bool:
    """Ana's rent is not Bo's, and the garage door is not the front door."""
    if new.kind and new.names and old.names and not new.names & old.names:
        return True
    own, theirs = ({head for word, head in a.qualified if word not in b.topic} for a, b in ((new, old), (old, new)))
    return bool(own & theirs) and (bool(new.kind) or len(new.topic & old.topic) <= 2) and len(new.topic) <= _BRIEF


def _points(sentence: str) -> Iterator[Point]:
    quantities = quantities_in(sentence)
    labels = {quantity.value for quantity in quantities if quantity.kind == "label"}
    is_reversal = any(not _DENIED.search(sentence[: found.start()]) for found in _REVERSAL.finditer(sentence))
    yield Point(None, None, _topic(sentence), frozenset(), is_reversal, _qualified(sentence))
    for quantity in _without_former_values(sentence, quantities):
        around = sentence[max(quantity.start - _REACH, 0) : quantity.end + _REACH]
        signals_change = is_reversal or bool(_CHANGE.search(around))
        if quantity.kind != "label" and (signals_change or not _ONE_OCCASION.search(sentence)):
            names = labels or {name.key for name in names_in(around) if name.certain or _is_subject(name.text, around)}
            topic = _topic(around) - set(quantity.kind.split()[1:])
            yield Point(quantity.kind, quantity.value, topic, frozenset(names), signals_change, _qualified(around))


def _without_former_values(sentence: str, quantities: list[Quantity]) -> list[Quantity]:
    """In "up from 60% to 85%", only the second is how things stand."""
    former = [
        one
        for one, following in pairwise(quantities)
        if sentence[one.end : following.start] == " to " and _BEFORE_A_FORMER_VALUE.search(sentence, 0, one.start)
    ]
    return [each for each in quantities if each not in former]


def _qualified(text: str) -> frozenset[tuple[str, str]]:
    words = [_topic(word) for word in text.split()]
    return frozenset((first, second) for before, after in pairwise(words) for first in before for second in after)


def _is_subject(word: str, text: str) -> bool:
    """A capital that opens a sentence is a name if a verb follows, as in "Rex gets"."""
    return regex.search(rf"{regex.escape(word)} \p{{Ll}}+(?:s|ed)\b", text) is not None


def _topic(text: str) -> frozenset[str]:
    return frozenset(term for term in terms_of(text) if term not in _EMPTY_WORDS and not regex.search(r"\d", term))


def are_alike(one: str, other: str) -> bool:
    """Whether two statements are on one matter, so that either may be a correction of the other."""
    first, second = (set(terms_of(text)) - _EMPTY_WORDS - {"user"} for text in (one, other))
    return 2 * len(first & second) >= min(len(first), len(second)) > 0


def may_correct(later: str, earlier: str, asked: Set[str]) -> bool:
    """Not if the question picks the earlier out: the key of the shed, and not that of the garage."""
    picks_it_out = (asked & set(terms_of(earlier))) - set(terms_of(later)) - _EMPTY_WORDS - _COMMON_VERBS
    return are_alike(later, earlier) and bool(not picks_it_out or _REVERSAL.search(later) or _CHANGE.search(later))
