"""Whether some words bear out a statement that a model or an agent made of them."""

import re
from typing import Literal

from whyso.language.dates import MONTHS
from whyso.language.names import names_in
from whyso.language.statements.keys import key_of
from whyso.language.terms import terms_of

_RESOLVED_DATE = re.compile(
    rf"(?i)\b\d{{4}}-\d\d(?:-\d\d)?\b|\b(?:\d\d? )?(?:{'|'.join(MONTHS)})(?: \d\d?,?)? \d{{4}}\b"
)
_ONE_AS_NO_NUMBER = re.compile(r"(?i)\bone (?:of|day|time|thing|another)\b|\b(?:no|the|this|that|each) one\b")
# Any other word that opens a sentence of prose may be a name.
_OPENS_PROSE = re.compile(
    r"^(?:\w+(?:ly|ing|ed)|Later|Earlier|Since|Although|Though|However|Despite|Besides|Meanwhile|Overall|Instead|Often"
    r"|Several|Many|Another|Among|Around|Within|Together|Now|Still|Yet|According|One|Two|Three|First|Memory"
    r"|Sources?),? "
)


def shortfall(
    statement: str, evidence: str, share: float, *, given: str = "user", is_prose: bool = False
) -> Literal["unsupported", "wrong_number"] | None:
    """None if the evidence has every name and number of the statement, and this share of its terms.

    The words of `given` need no support, and give none.
    """
    free, known = set(terms_of(given)), set(terms_of(evidence))
    said = set(terms_of(statement)) - free
    named = names_in(_OPENS_PROSE.sub("", statement)) if is_prose else [n for n in names_in(statement) if n.certain]
    names = {term for name in named for term in terms_of(name.text) if not term.isdigit()} - free
    if not names <= known or len(said & known) < max(share * len(said), 1):
        return "unsupported"
    return (
        None if _numbers(_ONE_AS_NO_NUMBER.sub(" ", statement)) <= _numbers(f"{given} {evidence}") else "wrong_number"
    )


def without_dates(statement: str) -> str:
    """A model writes "last Monday" as a date, which no quote can have."""
    return _RESOLVED_DATE.sub(" ", statement)


def _numbers(text: str) -> set[str]:
    """The full stop keeps a duration at its end from being turned into seconds."""
    return {number.lstrip("0") for number in re.findall(r"\d+", key_of(f"{text}."))}
