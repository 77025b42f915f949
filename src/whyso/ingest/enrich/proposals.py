"""What a model proposes, and the checks that turn a proposal into a claim."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time

from pydantic import BaseModel

from whyso.beliefs.claims import Source, entity_key, make_claim
from whyso.ingest.quotes import Rejection, is_literal, unsupported
from whyso.language.assertions import Span, assertions_in
from whyso.language.dates import find_past_time, mentions_a_time
from whyso.language.statements import explicit
from whyso.language.terms import terms_of
from whyso.model.times import utc_now
from whyso.rules.claims import Claim

MOST_CHARS_READ = 6000  # of one memory
_CONTEXT_TURNS = 3
_LONGEST_FACT = 500


class Proposal(BaseModel):
    text: str
    subject: str
    predicate: str
    value: str
    memories: list[str]  # the turns that the model cites
    valid_from: date | None = None
    valid_to: date | None = None


def check(proposal: Proposal, targets: Sequence[Source], timeline: Sequence[Source]) -> Claim | Rejection:
    """A model gives no quote and miscounts turns, so we look for the sentence that bears it out."""
    if len(proposal.text) > _LONGEST_FACT:
        return "malformed"
    wanted = set(terms_of(f"{proposal.text} {proposal.value}"))
    sentences = [(source, span) for source in targets for span in assertions_in(source.text)]
    matching = [(source, span) for source, span in sentences if wanted & set(terms_of(span.text))]
    matching.sort(key=lambda found: (found[0].id not in proposal.memories, -len(wanted & set(terms_of(found[1].text)))))
    rejection: Rejection | None = None
    for source, span in matching:
        place = next((number for number, turn in enumerate(timeline) if turn.id == source.id), 0)
        earlier = timeline[max(place - _CONTEXT_TURNS, 0) : place]
        for context in ([], earlier):
            words = " ".join([*(turn.text for turn in context), source.text[: span.start]])
            failed = unsupported(proposal.text, proposal.subject, proposal.value, span.text, source, words)
            if failed is None:
                return replace(_claim(proposal, source, span), context=tuple(turn.id for turn in context))
        rejection = rejection or failed
    return rejection or "no_source"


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
