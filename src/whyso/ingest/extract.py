"""The extract stage: facts by rule."""

from collections.abc import Iterator
from dataclasses import replace

from whyso.beliefs.claims import THE_USER, Source, load_sources, make_claim
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Transaction
from whyso.ingest.marks import Batch, Marked
from whyso.language.assertions import Span
from whyso.language.statements import explicit, statements_in
from whyso.model.times import utc_now
from whyso.rules.claims import Claim

_LONGEST_ASSISTANT_REMARK = 600  # anything longer is an explanation, full of examples


class ExtractStage:
    name = "extract"

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def prepare(self) -> None:
        """It needs only the graph."""

    def process(self, batch: Batch) -> None:
        for space, items in batch.items():
            self._extract(space, items)

    def _extract(self, space: str, items: list[Marked]) -> None:
        sources = load_sources(self._graph, space, (item.id for item in items if not item.small_talk))
        claims = [claim for source in sources for claim in claims_by_rule(source)]

        def commit(transaction: Transaction) -> None:
            settlement = Settlement(transaction, space, "rule")
            settlement.add(claims)
            settlement.commit()
            turns = [source.id for source in sources if source.role == "user"]
            transaction.run("pending/pass_on", stage=self.name, ids=[i.id for i in items], next="notice", some=turns)

        self._graph.write(space, commit)


def claims_by_rule(source: Source) -> Iterator[Claim]:
    for claim in _as_stated(source) if source.stated_by else _overheard(source):
        yield replace(claim, valid_to=claim.valid_to or source.valid_to)


def _as_stated(source: Source) -> Iterator[Claim]:
    known = explicit.as_entry(source.text, source.at or utc_now())
    entity, meaning = known or (None, explicit.as_free_text(source.text))
    meaning = replace(meaning, text=source.text, valid_from=meaning.valid_from if source.at else None)
    claims = [make_claim(source, Span(0, source.text), entity or THE_USER, meaning, "explicit", source.stated_by)]
    if not known:  # it may say several things, and the rules may know some
        for statement in statements_in(source.text, THE_USER, source.at, zone_of=utc_now()):
            if source.stated_by == "owner" or not statement.is_personal:
                part = replace(statement.meaning, tentative=True)
                subject = statement.entity or THE_USER
                claims.append(make_claim(source, statement.span, subject, part, "rule", source.stated_by))
    for claim in claims:
        speaker = claim.speaker if source.stated_by == "owner" else None  # a model's words are nobody's own
        yield replace(claim, speaker=speaker, trust=source.trust, said_before=None if source.at else source.recorded_at)


def _overheard(source: Source) -> Iterator[Claim]:
    if source.is_derived or (source.role == "assistant" and len(source.text) > _LONGEST_ASSISTANT_REMARK):
        return
    for statement in statements_in(source.text, source.first_person, source.at, zone_of=utc_now()):
        # The "I" of a document or of the assistant is not the user.
        if source.role == "user" or not statement.is_personal:
            yield make_claim(source, statement.span, statement.entity, statement.meaning, "rule")
