"""Whether a speaker's quote can stand as the evidence for a fact: who it is about, when, and for or against."""

import re
from typing import Literal

from whyso.beliefs.claims import Source, entity_key
from whyso.language.statements import explicit
from whyso.language.support import shortfall, without_dates
from whyso.language.terms import is_mostly_latin, terms_of

Rejection = Literal["malformed", "no_source", "wrong_subject", "unsupported", "wrong_number", "wrong_polarity"]

_SHARE_OF_TERMS = 0.6  # the rest may be paraphrase
_FIRST_PERSON = re.compile(r"(?i)\b(?:i|my|me|mine|we|our|us)\b")
_OTHER_PERSON = re.compile(r"(?i)^\W*(?:my|our) (?P<relation>\w+) (?:\w+ )?\w+(?:s|ed)\b|^\W*(?:he|she|they)\b")
_NOT_YET_OR_NO_LONGER = re.compile(
    r"(?i)\b(?:(?:want|plan|hope|intend|mean|need|like|going|about|used|tri)\w* to|will|formerly|previously"
    r"|no longer|(?:think|dream)\w* (?:of|about))\b|['’]ll\b"
)


def unsupported(
    statement: str, subject: str, value: str | None, quote: str, source: Source, context: str
) -> Rejection | None:
    """The first check that fails. `context` is what came before the quote, where a pronoun may point."""
    is_speaker = entity_key(subject) in ("user", entity_key(source.first_person))
    said, around = set(terms_of(quote)), set(terms_of(f"{context} {quote}"))
    undated, names = without_dates(statement), f"user {source.first_person} {subject}"
    claimed = set(terms_of(undated)) - set(terms_of(names))
    own_value = set(terms_of(without_dates(value or ""))) - set(terms_of(f"user {source.first_person}"))

    if not is_speaker and not set(terms_of(subject)) <= around:
        return "wrong_subject"
    if is_speaker and (source.role != "user" or _is_about_another(quote, statement)):
        return "wrong_subject"
    # What came before may lend a name or a topic, but the quote itself must say a fair part of it.
    if len(claimed & said) < max(len(claimed) / 3, 1) or not own_value <= around:
        return "unsupported"
    # A swapped last word changes everything, however much else agrees.
    if not set([] if value else terms_of(statement)[-1:]) & claimed <= around:
        return "unsupported"
    clause = _clause_with(value or statement, quote)
    if _NOT_YET_OR_NO_LONGER.search(clause) and not _NOT_YET_OR_NO_LONGER.search(statement):
        return "unsupported"
    # A value found in the quote leaves the verb free to be a paraphrase.
    fault = shortfall(undated, f"{context} {quote}", _SHARE_OF_TERMS, given=names, credit=bool(own_value & said))
    return fault or (None if _same_polarity(statement, quote, value or "") else "wrong_polarity")


def _is_about_another(quote: str, statement: str) -> bool:
    """ "My sister lives in Madrid" does not bear out "the user lives in Madrid"."""
    other = _OTHER_PERSON.match(quote)
    if not other or _FIRST_PERSON.search(quote[other.end() :]):
        return False
    return not other["relation"] or not set(terms_of(other["relation"])) <= set(terms_of(statement))


def _clause_with(words: str, quote: str) -> str:
    wanted = set(terms_of(words))
    return max(re.split(r"[,;]| but | and ", quote), key=lambda clause: len(wanted & set(terms_of(clause))))


def is_literal(statement: str, quote: str, source: Source) -> bool:
    """Whether the quote has every word of it. A paraphrase may raise a question, but must not retire a fact."""
    return not shortfall(without_dates(statement), f"user {source.first_person} {quote}", share=1, given="")


def _same_polarity(statement: str, quote: str, value: str) -> bool:
    if not is_mostly_latin(quote):
        return True
    ended = r"(?i)\b(?:quit|stop\w*|gave up|left|sold|hates?|dislikes?|can(?:not|['’]t) stand|avoids?|no|used to)\b"
    says_no = [explicit.denies(text, value) or re.search(ended, text) for text in (statement, quote)]
    return bool(says_no[0]) == bool(says_no[1]) or (
        not explicit.denies(statement, value) and not explicit.denies(quote, value)
    )
