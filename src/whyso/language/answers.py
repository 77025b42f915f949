"""What a short answer does with the question before it."""

import re

_AGREES = re.compile(
    r"(?i)^\W*(?:y(?:es|ep|eah|up|a)|sure|ok(?:ay)?|exactly|correct|always(?=\W*$)|s[ií]+|ja"
    r"|(?:the )?(?:first|second|third|last|latter|former))\b"
)
_REFUSES = re.compile(r"(?i)^\W*(?:(?!why)\w+ )?(?:no+|nope|nah|never|not)(?=\s*[,.!]|$| way\b)")
_CHOOSES = re.compile(
    r"(?i)^\W*(?:\w+\W+)?(?:the )?(?:(?P<first>former|first|1st)|latter|second|2nd|last)(?: one)?\s*(?:[,.!]|$|pl)"
)


def is_a_no(answer: str) -> bool:
    return _REFUSES.match(answer) is not None


def is_an_answer(answer: str) -> bool:
    return _AGREES.match(answer) is not None or is_a_no(answer)


def option_passed_over(question: str, answer: str) -> str:
    """Of two, when the answer only says "the latter" or the like."""
    last = re.split(r"(?<=[.!?])\s+(?=.*\?)", question.strip())[-1]
    if not (choice := _CHOOSES.match(answer)) or len(options := re.split(r",? or ", last)) != 2:
        return ""
    first, second = (each.split() for each in options)
    return " ".join(second if choice["first"] else first[-len(second) :])
