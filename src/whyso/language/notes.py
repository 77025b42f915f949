"""What a line of a note is: an open to-do, or a decision."""

import re
from collections.abc import Iterator

from whyso.language.assertions import assertions_in
from whyso.language.terms import terms_of

_TO_DO = re.compile(r"(?m)^[ \t>]*(?:(?:[-*+]|\d+[.)]) +\[ \]|(?:[-*+] +)?TODO\b:?)[ \t]+(\S.*)$")
_CODE = re.compile(r"(?ms)^[ \t>]*(```|~~~).*?(?:^[ \t>]*\1|\Z)")
_ASKS_FOR_TO_DOS = re.compile(
    r"(?i)\bto-?dos?\b|\bto do list"
    r"|\b(?:left|remains?|remaining|(?:need|have|got))(?: \w+){0,2} to (?:do|be done|finish)\b"
    r"|\b(?:open|outstanding|pending|unfinished|remaining) (?:tasks?|items?|actions?|jobs?|work)\b|\baction items?\b"
    r"|\bstill (?:open|outstanding|pending|to do|(?:need|have) to)\b"
    r"|\bwhat(?:['’]?s| is| tasks are) (?:open|outstanding|left)\b"
)
_OF_ANY_TO_DO = frozenset(terms_of("open still list show notes tell give anything today right now whats things get"))
_DECIDES = re.compile(
    r"(?i)\b(?:decided|decision:|chose|settled on|opted|ruled out|(?:went|going|(?:we|i)['’]?ll go) with"
    r"|agreed (?:to|on|that)|picked\b.{1,60}\b(?:over|because))(?!\w)"
)
_GIVES_A_REASON = re.compile(r"(?i)\b(?:because|since|so that|due to|bc|cos)\b")
_NEXT_SENTENCE = re.compile(r"[.!]? +[^\n?]{3,200}?(?:[.!](?= |$)|$)", re.MULTILINE)


def to_dos_in(text: str) -> list[str]:
    return [line.strip() for line in _TO_DO.findall(_CODE.sub("", text))]


def to_dos_asked_for(question: str) -> set[str] | None:
    """The terms that narrow them down, or None if it asks for something else."""
    if not _ASKS_FOR_TO_DOS.search(question):
        return None
    return set(terms_of(_ASKS_FOR_TO_DOS.sub(" ", question))) - _OF_ANY_TO_DO


def decisions_in(text: str) -> Iterator[str]:
    """Each with the sentence after it, if it gives no reason of its own."""
    for span in assertions_in(text) if _DECIDES.search(text) else ():
        if _DECIDES.search(span.text):
            reason = None if _GIVES_A_REASON.search(span.text) else _NEXT_SENTENCE.match(text, span.end)
            yield span.text + (reason[0] if reason else "")
