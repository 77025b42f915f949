"""What a person leaves unfinished in so many words, and whether a later message speaks of it. English only."""

from collections.abc import Iterator
from typing import Literal

import regex

from whyso.language.assertions import is_handed_over, own_sentences
from whyso.language.terms import terms_of
from whyso.language.topics import GENERAL_TERMS

_I = r"(?:i|we)(?:['’]?ve| have)?"
_CUES: dict[Literal["promise", "question"], regex.Pattern[str]] = {
    "promise": regex.compile(
        rf"(?i)(?:\b{_I}|^)(?: (?:also|just|kinda))? ?(?:promised(?= (?!so\b|and\b|but\b)\w)"
        r"|(?:told (?:\w+ ){1,2}|said )(?:i|we)(?:['’]?d| would)"
        r" (?!be\b|like\b|rather\b|prefer\b|never\b|already\b|\w+ed\b)|still (?:need|have|got) to\b|still gotta\b"
        r"|(?:still )?owe (?!you\b|it\b)|(?:must|need to|have to|gotta) (?:remember|not forget) to\b"
        r"|must ?n['’]?t forget\b|keep (?:meaning|forgetting) to\b)|\bremind me (?:\w+ ){0,3}?to\b"
    ),
    "question": regex.compile(
        rf"(?i)(?:\b(?:{_I}|i['’]?m|we['’]?re)|^) ?(?:still )?(?:(?:have ?n['’]?t|not|can['’]?t) (?:yet )?(?:decided?"
        r"|made up (?:my|our) minds?)|(?:torn between|undecided|on the fence"
        r"|deciding (?:between|whether|if))"
        r"|waiting to hear\b|have ?n['’]?t heard back\b)"
    ),
}
_SUPPOSED = regex.compile(r"(?i)\b(?:if|unless|when(?:ever)?|every|always|never|don['’]?t|do not|stop)\b")
_DONE_WITH = regex.compile(r"(?i)\b(?:and (?:i |we )?(?:did|have)|(?:it['’]?s|that['’]?s|all|now) (?:done|sorted))\b")
_SAYS_NOTHING = GENERAL_TERMS | set(
    terms_of(
        """promised told said still need must remember forget remind keep meaning owe gotta decided decide torn
        undecided fence waiting hear heard back yet whether id im ive havent cant got get go user btw also"""
    )
)
_LONGEST_MESSAGE, _LONGEST_SENTENCE = 2000, 240


def unfinished_in(text: str) -> Iterator[tuple[Literal["promise", "question"], str]]:
    """Only what is said outright: a needless question is worse than a missed one."""
    if len(text) > _LONGEST_MESSAGE or not any(cue.search(part) for cue in _CUES.values() for part in _parts(text)):
        return
    for sentence in (each for each in own_sentences(text) if len(each.text) <= _LONGEST_SENTENCE):
        for kind, cue in _CUES.items():
            if not (found := cue.search(sentence.text)) or is_handed_over(text[: sentence.start + found.start()]):
                continue
            is_meant = not _SUPPOSED.search(sentence.text[: found.start()]) and not _DONE_WITH.search(sentence.text)
            if is_meant and subject_of(sentence.text):
                yield kind, sentence.text


def subject_of(text: str) -> set[str]:
    return {term for term in terms_of(text) if term not in _SAYS_NOTHING and not term[0].isdigit()}


def speaks_of(subject: set[str], later: set[str]) -> bool:
    return len(subject & later) >= (1 if len(subject) <= 3 else 2)


def _parts(text: str) -> list[str]:
    """Cheaper than finding the speaker's own sentences, which few messages need."""
    return regex.split(r"[.!?\n]+\s*", text)
