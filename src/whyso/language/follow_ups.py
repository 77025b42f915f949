"""Prompts that make sense only after the turns before them."""

from collections.abc import Sequence

import regex

from whyso.language.small_talk import is_small_talk
from whyso.language.terms import terms_of

_LEANS_BACK = regex.compile(
    r"(?i)^\W*(?:and|but|or|so|also|what about|how about)\b|\b(?:it|its|that|those|them|they|their|he|him|his|she|her"
    r"|there|the (?:other|same|first|second|last|latter|former)|(?:that|this|which) one)\b"
)
_EMPTY = frozenset(terms_of("one ones thing first second last latter former else tell mean remind go ahead detail"))
_MOST_OWN_TERMS = 2
_BORROWED_CHARS = 300


def with_context(prompt: str, recent: Sequence[str]) -> str:
    """`recent` are the turns before it, oldest first. A prompt that can stand alone borrows nothing."""
    if not recent or not _is_vague(prompt):
        return prompt
    borrowed: list[str] = []
    for turn in reversed(recent):
        if not is_small_talk(turn):
            borrowed.insert(0, turn[:_BORROWED_CHARS])
            if len(borrowed) >= 2 and not _is_vague(turn):
                break
    return "\n".join([*borrowed, prompt])


def _is_vague(prompt: str) -> bool:
    own = set(terms_of(prompt)) - _EMPTY
    return not is_small_talk(prompt) and (not own or (len(own) <= _MOST_OWN_TERMS and bool(_LEANS_BACK.search(prompt))))
