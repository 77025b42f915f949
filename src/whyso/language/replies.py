"""Reading a conversation for signs of use: what a reply drew on, and what the user made of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from whyso.language.dates import MONTHS, date_stated, past_period
from whyso.language.passages import passages_of
from whyso.language.plans import date_of_a_plan
from whyso.language.prompts import is_a_request, only_asks
from whyso.language.small_talk import is_small_talk
from whyso.language.terms import informativeness, terms_of
from whyso.rules.framing import without_frames

_CITED = re.compile(r"\b[mf]_[0-9a-f]{6,20}\b")
# Words that any reply may have.
_OF_ANY_REPLY = frozenset(
    terms_of(
        "user said say told mentioned remember according earlier based answer yes sure okay ok done let know like want"
        " need use make get one thing help good great thanks now well think see look go since before after ago"
        " around day week weekend month year"
    )
)
_ASKS_WHEN = re.compile(
    r"(?i)\b(?:when(?:['’]?s| (?:did|was|were|is|are|do|does|will|has|have))|(?:what|which) (?:date|day|month|year))\b"
)
_MONTHS = frozenset(terms_of(" ".join(MONTHS)))
_A_YEAR = re.compile(r"(?:19|20)\d\d")
_OF_THE_REPLY, _OF_AN_ANSWER, _OF_THE_LINE = 0.5, 0.25, 0.6
_SHORT_REPLY = 25  # terms
_MOST_READ = 6000  # characters
_DECLINES = (
    r"(?:thank|thx|ta\b|cheers|no need|not (?:now|yet|today)|leave it|all (?:good|done|set)|don['’]?t bother"
    r"|(?:that|it|i|we)(?:['’]?(?:s|m|re|ll)| is| am| are| will) (?:all|it|fine|ok(?:ay)?|good|great|done|enough|do)\b)"
)
_GOES_ON = r"(?:i|we|my|our|the|not|actually|(?:it|that|s?he|they|i)['’]?(?:s|re|m)?)\b"  # and not "no errors now"
_CORRECTS = re.compile(
    rf"(?i)^\W*(?:(?:no+|nope|nah)\b(?!\W*{_DECLINES})(?:[,.!]+ *(?=\w)| (?={_GOES_ON}))|wrong\b"
    r"|not (?:any ?more|quite|true|right)\b)"
    r"|\b(?:that['’]?s|that is|this is|you['’]?re|you are|ur) (?:all |just )?(?:wrong|incorrect|mistaken|outdated"
    r"|out of date|not (?:right|true|correct|what i))|\byou (?:got|have) (?:that|it|this) wrong|\bi never said\b"
)
_SAYS_AGAIN = re.compile(
    r"(?i)\b(?:(?:as|like) i (?:said|say|told|mentioned)|i(?:['’]?ve| have)? (?:already |just )?told (?:you|u)"
    r"|i(?:['’]?ve| have)? (?:already (?:said|mentioned)|said (?:this |that |it )?(?:before|already))"
    r"|i keep (?:telling|saying)|how many times|for the \w+ time|(?:you|u) (?:forgot|keep forgetting))\b"
    r"|^\W*(?:again|remember)[,:]"
)


class Line(NamedTuple):
    id: str
    text: str
    at: str | None
    is_the_assistants: bool


def drawn_on(reply: str, prompt: str, lines: Sequence[Line]) -> list[str]:
    """The lines, by id, that explain words of the reply which the prompt does not. Of equals, the first is taken."""
    reply = without_frames(reply)[:_MOST_READ]
    sources = [line for line in lines if not line.is_the_assistants]  # an earlier reply may only have echoed one
    return _explaining(reply, prompt, sources) or _explaining(reply, prompt, lines)


def _explaining(reply: str, prompt: str, lines: Sequence[Line]) -> list[str]:
    cited = [line.id for line in lines if any(line.id.startswith(each) for each in _CITED.findall(reply))]
    given = _OF_ANY_REPLY.union(terms_of(prompt))
    if not cited and _ASKS_WHEN.search(prompt) and (dating := _dating(reply, lines)):
        cited, given = [dating[0]], given.union(terms_of(dating[1]))
    unexplained = set(terms_of(reply)) - given
    beside = _beside_figures(terms_of(reply))
    texts = ((line.id, set(terms_of(part))) for line in lines for part in _parts(line.text))
    parts = [(item, {t for t in terms - given if t not in beside or beside[t] & terms}) for item, terms in texts]
    holders = Counter(term for _, term in {(item, term) for item, terms in parts for term in terms})

    def mass(terms: set[str]) -> float:
        return sum(informativeness(term, is_unseen=False) / max(holders[term], 1) ** 0.5 for term in terms)

    used, whole, is_short = cited, mass(unexplained), len(unexplained) <= _SHORT_REPLY
    # A short answer came from somewhere, and is often put in other words or gathered from several lines.
    least = whole * (_OF_AN_ANSWER if is_short and only_asks(prompt) and not is_a_request(prompt) else _OF_THE_REPLY)
    for item, terms in parts:
        unexplained -= terms if item in cited else set()
    while fitting := [
        (item, shared)
        for item, terms in parts
        if item not in used and (shared := terms & unexplained)
        if mass(shared) >= whole or not all(map(_A_YEAR.fullmatch, shared))  # most lines share that
        if mass(shared) >= least
        or (mass(shared) >= _OF_THE_LINE * mass(terms) and (is_short or len(shared) > 1))
        or (len(shared) >= (3 if is_short else 6) and mass(shared) >= _OF_THE_LINE / 2 * mass(terms))
    ]:
        item, shared = max(fitting, key=lambda each: round(mass(each[1]), 6))
        used.append(item)
        unexplained -= shared
    return used


def _beside_figures(terms: list[str]) -> dict[str, set[str]]:
    """A number or a month needs one of these with it: "10 days" does not come from "10 minutes"."""
    beside = defaultdict[str, set[str]](set)
    for pair in pairwise(terms):
        for term, other in (pair, pair[::-1]):
            if (term.isdigit() and len(term) < 3) or term in _MONTHS:
                beside[term].add(other)
    return beside


def _dating(reply: str, lines: Sequence[Line]) -> tuple[str, str] | None:
    """The first line that was said at the time that a reply names, or tells of it; and the words of that time."""
    for line, at in ((line, datetime.fromisoformat(line.at)) for line in lines if line.at):
        if stated := date_stated(reply, at):
            words, period = stated
            told = (read(line.text[:_MOST_READ], at) for read in (past_period, date_of_a_plan))
            if at in period or any(each and period.overlaps(each) for each in told):
                return line.id, words
    return None


def _parts(text: str) -> list[str]:
    """A reply may draw on one sentence of a message."""
    passages = passages_of(text[:_MOST_READ])
    sentences = [each for passage in passages for each in re.split(r"(?<=[.!?])\s+", passage)]
    return passages + [each for each in sentences if len(each.split()) > 3 and not is_small_talk(each)]


def corrects(follow_up: str) -> bool:
    return _CORRECTS.search(follow_up[:300]) is not None


def says_again(follow_up: str) -> bool:
    return _SAYS_AGAIN.search(follow_up[:_MOST_READ]) is not None
