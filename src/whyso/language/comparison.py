"""How two similar facts bear on each other, judged by their words. When unsure, they do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from whyso.language.quantities import agree, quantities_in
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
        """allow forbid|allow prohibit|allow ban|accept reject|accept refuse|include exclude|before after
        |safe unsafe|safe dangerous|love hate|like dislike|like hate|true false|valid invalid
        |support oppose|increase decrease|present absent|inside outside|clockwise anticlockwise"""
    )
]
_STATE_OF = {key_of(word): group for word, group in STATES.items()}
_FIRST_PERSON = regex.compile(r"(?i)\b(?:i(?:['’]m)?|my|me|their|(?:the )?user)\b")
_WEIGHTLESS = regex.compile(
    r"\b(?:an?(?= \w)|the|is|are|am|do|does|not|never|no longer|any ?more|now|currently|really|actually|always"
    r"|still|also|located|(?:is|are|do|does)n't)\b|n't\b|(?<=\bcan)not\b|'s\b"
)
_WORD = regex.compile(r"\S+@\S+|\S*\d\S*|[\p{L}\p{M}+#']+|[<>≤≥]=?|-(?!\w)")
_PASSIVE = regex.compile(r"\b(?:is|are|am)(?:n't)?(?: \w+ly| not| never| always)? \w+")
_IS_SCHEDULED = regex.compile(
    r"\b(?:is|are|due|scheduled|starts?|begins?|ends?|opens|closes|expires?|renews?)(?: (?:on|at|for|by))?(?: the)? $"
)
_ONE_OF_SEVERAL = regex.compile(r"\bthere (?:is|are)\b|\b(?:ha(?:ve|s)|owns?) an?\b|\ban? \d")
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
    has_clauses: bool
    is_one_of_several: bool  # as in "I have a 5 year old son"
    is_scheduled: bool  # a day or time in it is the only one, unlike in "swims on Mondays"


def wording_of(text: str, speaker: str) -> Wording:
    """`speaker` stands for "I"."""
    plain = fold(_FIRST_PERSON.sub(lambda _: speaker, text)).rstrip(".!")
    tokens: list[Token] = []
    start, is_scheduled = 0, False
    for quantity in quantities_in(plain):
        tokens += [*_words(plain[start : quantity.start]), Token(quantity.value, quantity.kind)]
        is_recurring = plain[: quantity.end].endswith("days")
        is_scheduled |= bool(_IS_SCHEDULED.search(plain[: quantity.start])) and not is_recurring
        start = quantity.end
    return Wording(
        tokens=[*tokens, *_words(plain[start:])],
        negated=is_negated(text),
        is_past=any(_is_past(word) for word in _WORD.findall(_PASSIVE.sub(" ", plain))),
        has_clauses=bool(regex.search(r"[,;] | (?:but|and) ", plain)),
        is_one_of_several=bool(_ONE_OF_SEVERAL.search(plain)),
        is_scheduled=is_scheduled,
    )


def relation(first: Wording, second: Wording) -> Relation | None:
    if first.is_past != second.is_past or len(first.tokens) != len(second.tokens) or not first.tokens:
        return None
    if (first.has_clauses and first.negated) or (second.has_clauses and second.negated):
        return None  # it is unclear what is denied
    if _is_rotation(first.tokens, second.tokens):
        return "same" if first.negated == second.negated else "denial"
    differences = [pair for pair in zip(first.tokens, second.tokens, strict=True) if pair[0] != pair[1]]
    # Two things that happened can both have happened, and two things can both be untrue.
    if len(differences) != 1 or first.is_past or first.negated or second.negated or first.is_one_of_several:
        return None
    one, other = differences[0]
    if one.kind != other.kind or one.kind in ("label", "code"):  # a server can have two ports
        return None
    if one.kind == "word":
        return "opposite" if _are_opposites(one.key, other.key) and one != first.tokens[0] else None
    if one.kind in ("date", "clock", "weekday"):
        return "other_time" if first.is_scheduled and not agree(one.key, other.key) else None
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
