"""Whether a speaker's quote can stand as the evidence for a fact: who it is about, when, and for or against."""

import re
from collections import Counter
from itertools import pairwise
from typing import Literal

from whyso.beliefs.claims import Source, entity_key
from whyso.language.answers import is_a_no, is_an_answer, option_passed_over
from whyso.language.assertions import without_borrowed
from whyso.language.dates import MONTHS
from whyso.language.rewording import is_short_for, takes_a_rival
from whyso.language.senses import RELATION, Word, words_in
from whyso.language.support import shortfall, without_dates
from whyso.language.terms import terms_of

Rejection = Literal["malformed", "no_source", "wrong_subject", "unsupported", "wrong_number", "wrong_polarity"]

_SHARE_OF_TERMS = 0.7  # the rest may be paraphrase
# How a model frames what it reports.
_FRAMING = frozenset(
    terms_of(
        """user want like love enjoy prefer ask request need expect assistant always currently now use team company
        project own call name known old year must require plan work run set keep go make take get give write written
        answer response reply person thing time day environment instead longer anymore live im ive shes hes
        agent ai allow permit may store receive belong handle limit follow contain hold stay remain provide
        happen whereas although yet whether per pronoun version level type number age based located serve apply
        minute hour
        usuario usuaria quiere prefiere tiene es está el la los las de en al un una möchte hat ist das der die von"""
    )
)
_MONTHS = frozenset(terms_of(" ".join(MONTHS)))
_NOT_YET_OR_NO_LONGER = re.compile(
    r"(?i)\b(?:(?:(?:i|we)(?: \w+)? (?:want|plan|hope|intend)\w*|(?:['’]d|would) (?:like|love)|used|tri\w+) to"
    r"|formerly|previously|no longer|(?:think|dream)\w* (?:of|about))\b"
)
_SAYS_SO = re.compile(r"(?i)\b(?:want|plan|hope|intend|would|will|used to|former|previous|no longer|tri|think|dream)")


def unsupported(
    statement: str, subject: str, value: str | None, quote: str, source: Source, context: str
) -> Rejection | None:
    """The first check that fails. `context` is what came before the quote, where a pronoun or a yes may point."""
    is_speaker = entity_key(subject) in ("user", entity_key(source.first_person))
    names, undated = f"user {source.first_person}", without_dates(statement)
    quote = without_borrowed(quote) if not re.search(r'["“]', statement) else quote
    said, before = words_in(quote), words_in(context)
    claimed = [word for word in words_in(undated) if word.term not in terms_of(names)]
    telling = [word for word in claimed if word.term not in _FRAMING] or claimed
    sources = {word: _sources_of(word, said) for word in telling}
    found = [word for word in telling if sources[word] or _sources_of(word, before)]

    if (is_speaker and source.role != "user") or not all(
        _sources_of(w, said + before) for w in words_in(subject) if not is_speaker
    ):
        return "wrong_subject"
    own = [each for word in telling for each in sources[word]]
    # What came before may lend a name or a topic, but the quote itself must say a fair part of it, or agree to it.
    if not (context and is_an_answer(quote)) and sum(map(bool, sources.values())) < max(len(telling) / 4, 1):
        return "unsupported"
    if own and all(word.is_in_doubt for word in own) and not any(word.is_in_doubt for word in claimed):
        return "no_source"
    if is_speaker and own and all(word.is_anothers for word in own) and not RELATION.search(statement):
        return "wrong_subject"
    if _NOT_YET_OR_NO_LONGER.search(_clause_with(value or statement, quote)) and not _SAYS_SO.search(statement):
        return "unsupported"
    expanded = " ".join(word.term for word in found)
    if fault := shortfall(undated, f"{context} {quote} {expanded}", share=0, given=f"{names} {subject}"):
        return fault
    missing = [word for word in telling if word not in found and not _only_names_a_class(word, telling, sources, said)]
    # A swapped or added last word changes everything, however much else agrees. So does another month.
    is_decisive = any(word is telling[-1] or word.term in _MONTHS for word in missing)
    if is_decisive or len(missing) > (1 - _SHARE_OF_TERMS) * len(telling):
        return "unsupported"
    parts = ({w: own for w, own in sources.items() if w.clause == part} for part in {w.clause for w in sources})
    if any(_is_crossed(each, said) for each in (sources, *parts)) or takes_a_rival(statement, f"{context} {quote}"):
        return "unsupported"
    lent = [word for word in found if not sources[word]]
    if lent and is_a_no(source.text) and all(_sources_of(word, before) for word in found):  # it adds no word
        return None if any(word.is_denied for word in lent) else "wrong_polarity"
    passed_over = {word.term for word in words_in(option_passed_over(context, quote))}
    takes_the_other = any(word.term in passed_over and not word.is_denied for word in lent)
    is_reversed = takes_the_other or _is_reversed({word: own for word, own in sources.items() if own})
    return "wrong_polarity" if is_reversed else None


def _sources_of(word: Word, said: list[Word]) -> list[Word]:
    exact = [each for each in said if each.term == word.term]
    return exact or [each for each in said if is_short_for(each.term, word.term) or is_short_for(word.term, each.term)]


def _is_reversed(sources: dict[Word, list[Word]]) -> bool:
    """A denial's reach is never exact. It is reversed if one side has none, or if two things have changed places.

    A clause that only lends a word is not looked at, as in "nothing with peanuts, I'm allergic".
    """
    share = Counter(clause for own in sources.values() for clause in {each.clause for each in own})
    senses = {
        (
            word.is_denied,
            word.is_denied if any(each.is_denied == word.is_denied for each in own) else not word.is_denied,
        )
        for word, own in sources.items()
        if word.term.isdigit() or any(share[each.clause] > len(sources) / 2 for each in own)
    }
    is_one_sided = any(ours for ours, _ in senses) != any(theirs for _, theirs in senses)
    return is_one_sided or {(True, False), (False, True)} <= senses


def _only_names_a_class(word: Word, telling: list[Word], sources: dict[Word, list[Word]], said: list[Word]) -> bool:
    """As "units" does in "metric units", for "always metric": nothing in the quote stands in its place."""
    place = telling.index(word)
    if not word.is_joined or not place or word.term in _MONTHS:
        return False
    last_words = {each.clause: each for each in said}.values()
    return any(each in last_words for each in sources[telling[place - 1]])


def _is_crossed(sources: dict[Word, list[Word]], said: list[Word]) -> bool:
    """Whether it joins words of two clauses, and leaves out what one of them belongs with.

    "Tom does the API and Ann the CSS" does not bear out "Ann does the API", nor "Tom left, I report to Ann" that
    anyone reports to Tom.
    """
    found = [own for own in sources.values() if own]
    if len(found) < 2 or set.intersection(*({each.clause for each in own} for own in found)):
        return False
    used, content = {each for own in found for each in own}, [each for each in said if each.term not in _FRAMING]
    involved = {own[0].clause for own in found}
    if not involved <= {each.clause for each in content if each not in used}:
        return False
    openers = {each.clause: each for each in reversed(content)}
    has_its_own_subject = any(openers[clause] not in used for clause in involved - {found[0][0].clause})
    after = {first: second for first, second in pairwise(content) if first.clause == second.clause}
    turns_back = (first[0] for first, second in pairwise(found) if second[-1].clause < first[0].clause)
    return has_its_own_subject or any(after.get(word, word) not in used for word in turns_back)


def _clause_with(words: str, quote: str) -> str:
    wanted = set(terms_of(words))
    return max(re.split(r"[,;]| but | and ", quote), key=lambda clause: len(wanted & set(terms_of(clause))))


def is_literal(statement: str, quote: str, source: Source) -> bool:
    """Whether the quote has every word of it. A paraphrase may raise a question, but must not retire a fact."""
    return not shortfall(without_dates(statement), f"user {source.first_person} {quote}", share=1, given="")
