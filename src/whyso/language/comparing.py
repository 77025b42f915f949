"""How two similar facts bear on each other, judged by their words. When unsure, they do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from whyso.language.quantities import quantities_in
from whyso.language.statements.explicit import is_negated
from whyso.language.statements.keys import key_of
from whyso.language.statements.lexicon import STATES
from whyso.language.terms import IRREGULAR_FORMS, fold

Relation = Literal["same", "denial", "opposite", "other_amount", "other_time"]


def _groups(text: str) -> list[list[str]]:
    return [[key_of(word) for word in group.split()] for group in text.split("|")]


_SAME_WORD = {
    word: group[0]
    for group in _groups(
        """call name|start begin|end finish|keep store|big large|small little|need require|buy purchase|fix repair
        |live reside|like enjoy|near beside|under beneath underneath below|in inside|each every|car automobile
        |go goes|have has|sofa couch|flat apartment|phone telephone|film movie|rubbish trash garbage"""
    )
    for word in group
}
_OPPOSITES = [
    {_SAME_WORD.get(word, word) for word in group}
    for group in _groups(
        """always never|allow forbid|allow prohibit|allow ban|accept reject|accept refuse|include exclude|before after
        |safe unsafe|safe dangerous|love hate|like dislike|like hate|true false|valid invalid|left right|with without
        |support oppose|increase decrease|present absent|inside outside|upstairs downstairs|clockwise anticlockwise"""
    )
]
_STATE_OF = {key_of(word): group for word, group in STATES.items()}
_FIRST_PERSON = regex.compile(r"(?i)\b(?:i(?:['’]m)?|my|me|their|(?:the )?user)\b")
_WEIGHTLESS = regex.compile(
    r"\b(?:an?|the|is|are|am|do|does|not|never|no longer|any ?more|now|currently|really|actually|still|also|located"
    r"|(?:is|are|do|does)n't)\b|n't\b|(?<=\bcan)not\b|'s\b"
)
_WORD = regex.compile(r"\S+@\S+|\S*\d\S*|[\p{L}\p{M}+#']+")
_PASSIVE = regex.compile(r"\b(?:is|are|am)(?:n't)?(?: \w+ly| not| never| always)? \w+")
_IS_SCHEDULED = regex.compile(r"\b(?:is|are|starts?|begins?|ends?|opens?|closes?|expires?|renews?|leaves?|departs?)\b")
_PRESENT_IN_SPITE_OF_ITS_ENDING = frozenset(
    ("need", "feed", "speed", "bed", "red", "shed", "seed", "people", "children")
)


@dataclass(frozen=True)
class Token:
    key: str
    kind: str = "word"


@dataclass(frozen=True)
class Wording:
    tokens: Sequence[Token]
    negated: bool
    is_past: bool
    is_scheduled: bool  # a day or time in it is the only one, unlike in "swims on Mondays"


def wording_of(text: str, speaker: str) -> Wording:
    """`speaker` stands for "I"."""
    plain = fold(_FIRST_PERSON.sub(lambda _: speaker, text)).rstrip(".!")
    tokens: list[Token] = []
    start = 0
    for quantity in quantities_in(plain):
        tokens += [*_words(plain[start : quantity.start]), Token(quantity.value, quantity.kind)]
        start = quantity.end
    is_past = any(_is_past(word) for word in _WORD.findall(_PASSIVE.sub(" ", plain)))
    return Wording([*tokens, *_words(plain[start:])], is_negated(text), is_past, bool(_IS_SCHEDULED.search(plain)))


def relation(first: Wording, second: Wording) -> Relation | None:
    if first.is_past != second.is_past or len(first.tokens) != len(second.tokens) or not first.tokens:
        return None
    if _is_rotation(first.tokens, second.tokens):
        return "same" if first.negated == second.negated else "denial"
    differences = [pair for pair in zip(first.tokens, second.tokens, strict=True) if pair[0] != pair[1]]
    # Two things that happened can both have happened, and two things can both be untrue.
    if len(differences) != 1 or first.is_past or first.negated or second.negated:
        return None
    one, other = differences[0]
    if one.kind != other.kind or one.kind in ("label", "code"):  # a server can have two ports
        return None
    if one.kind == "word":
        return "opposite" if _are_opposites(one.key, other.key) and one != first.tokens[0] else None
    if one.kind in ("date", "clock", "weekday"):
        return "other_time" if first.is_scheduled and one != first.tokens[0] else None
    return "other_amount"


def particulars(wording: Wording) -> set[Token]:
    return {token for token in wording.tokens if token.kind != "word"}


def _words(text: str) -> list[Token]:
    keys = (key_of(word) for word in _WORD.findall(_WEIGHTLESS.sub(" ", text)))
    return [Token(_SAME_WORD.get(key, key)) for key in keys]


def _is_past(word: str) -> bool:
    is_past_form = word in IRREGULAR_FORMS or word in ("was", "were", "had", "did") or word.endswith("ed")
    return is_past_form and word not in _PRESENT_IN_SPITE_OF_ITS_ENDING


def _is_rotation(first: Sequence[Token], second: Sequence[Token]) -> bool:
    """ "On Mondays I swim" is "I swim on Mondays", but "Ana manages Bo" is not "Bo manages Ana"."""
    return any([*first[cut:], *first[:cut]] == list(second) for cut in range(len(first)))


def _are_opposites(one: str, other: str) -> bool:
    state = _STATE_OF.get(one)
    return {one, other} in _OPPOSITES or (state not in (None, "colour") and state == _STATE_OF.get(other))
