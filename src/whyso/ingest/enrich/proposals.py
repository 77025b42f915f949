"""What a model proposes, and the checks that turn a proposal into a claim."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from itertools import pairwise

from pydantic import BaseModel

from whyso.beliefs.claims import Source, entity_key, make_claim
from whyso.ingest.quotes import Rejection, is_literal, unsupported
from whyso.language.answers import is_an_answer
from whyso.language.assertions import Span, own_sentences
from whyso.language.dates import find_past_time, mentions_a_time
from whyso.language.rewording import is_short_for
from whyso.language.senses import SECOND_THOUGHT
from whyso.language.statements import explicit
from whyso.language.terms import terms_of
from whyso.model.times import utc_now
from whyso.rules.claims import Claim

MOST_CHARS_READ = 16_000  # in one call, for a model with a small context
_CONTEXT_TURNS = 3
_LONGEST_FACT = 500
_LONGEST_QUOTE = 600
_MOST_TRIED = 12


class Proposal(BaseModel):
    text: str
    subject: str
    predicate: str
    value: str
    memories: list[str]  # the turns that the model cites
    valid_from: date | None = None
    valid_to: date | None = None


def starts_of_parts(length: int) -> range:
    """The parts of a long message overlap, so that each sentence is whole in one."""
    return range(0, max(length - _LONGEST_QUOTE, 1), MOST_CHARS_READ - _LONGEST_QUOTE)


def check(proposal: Proposal, targets: Sequence[Source], timeline: Sequence[Source]) -> Claim | Rejection:
    """A model gives no quote and miscounts turns, so we look for the sentence that bears it out."""
    if len(proposal.text) > _LONGEST_FACT:
        return "malformed"
    wanted = set(terms_of(f"{proposal.text} {proposal.value}"))
    quotes = [(source, span) for source in targets for span in _quotable(source.text)]
    shared = {found: _overlap(wanted, found[1].text) for found in quotes}
    matching = [
        found for found in quotes if shared[found] or (found[0].id in proposal.memories and is_an_answer(found[1].text))
    ]
    matching.sort(key=lambda found: (found[0].id not in proposal.memories, -shared[found], len(found[1].text)))
    rejection: Rejection | None = None
    for source, span in matching[:_MOST_TRIED]:
        place = next((number for number, turn in enumerate(timeline) if turn.id == source.id), 0)
        earlier = timeline[max(place - _CONTEXT_TURNS, 0) : place]
        for context in ([], earlier):
            words = " ".join([*(turn.text for turn in context), source.text[: span.start]])
            failed = unsupported(proposal.text, proposal.subject, proposal.value, span.text, source, words)
            if failed is None:
                return replace(_claim(proposal, source, span), context=tuple(turn.id for turn in context))
        rejection = rejection or failed
    return rejection or "no_source"


def _overlap(wanted: set[str], quote: str) -> int:
    said = set(terms_of(quote))
    return 2 * len(wanted & said) or any(is_short_for(short, full) for short in said for full in wanted - {"user"})


def _quotable(text: str) -> list[Span]:
    """Each of the speaker's sentences, and each two that follow each other."""
    single = own_sentences(text)
    double = [Span(a.start, text[a.start : b.end]) for a, b in pairwise(single) if b.start - a.end <= 2]
    standing = (span for span in single + double if not SECOND_THOUGHT.match(text[span.end :].lstrip()))
    return [span for span in standing if len(span.text) <= _LONGEST_QUOTE]


def _claim(proposal: Proposal, source: Source, span: Span) -> Claim:
    now = source.at or utc_now()
    subject = None if entity_key(proposal.subject) in ("user", entity_key(source.first_person)) else proposal.subject
    if known := explicit.by_rule(proposal.text, now):
        named, meaning = known
        subject = None if not named or entity_key(named) in ("user", entity_key(source.first_person)) else named
    else:
        _, meaning = explicit.as_triple(subject, proposal.predicate.lower(), proposal.value, now, proposal.text)
        meaning = replace(meaning, negated=meaning.negated or explicit.denies(proposal.text, proposal.value))
    if meaning.cardinality == "one" and not is_literal(proposal.text, f"{proposal.subject} {span.text}", source):
        meaning = replace(meaning, cardinality="fixed")
    meaning = replace(
        meaning,
        text=proposal.text.strip().rstrip("."),
        change=explicit.states_a_change(span.text),
        valid_from=_valid_from(proposal, source, span),
        valid_to=_local(proposal.valid_to, now) if re.search(r"(?i)\b(?:until|till|through)\b", span.text) else None,
    )
    return make_claim(source, span, subject, meaning, "model")


def _valid_from(proposal: Proposal, source: Source, span: Span) -> datetime | None:
    """Our own reading of the quote comes first. A date that the quote does not hint at is invented."""
    if (stated := find_past_time(span.text, source.at, zone_of=utc_now())) and stated.start:
        return stated.start
    start = _local(proposal.valid_from, source.at) if source.at and mentions_a_time(span.text) else None
    return start if start and source.at and start.date() < source.at.date() else None


def _local(day: date | None, like: datetime) -> datetime | None:
    """Graphiti takes a bare date for UTC. It is a day on the speaker's calendar."""
    return datetime.combine(day, time(), like.tzinfo) if day else None
