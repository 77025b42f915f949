"""Doing what a person asks in a live turn, as in "forget my phone number", with no more than an agent's rights."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from whyso.beliefs.claims import Source, claim_from_row, entity_id_of, make_claim
from whyso.beliefs.decisions import Decisions
from whyso.beliefs.receipts import write_receipt
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Transaction
from whyso.graph.lucene import any_term
from whyso.language.assertions import Span
from whyso.language.terms import terms_of
from whyso.model.decisions import ForgetRequest
from whyso.model.errors import PermissionDeniedError
from whyso.rules.claims import Claim
from whyso.vectors.index import VectorIndex
from whyso.vectors.store import Scope

log = logging.getLogger(__name__)

_ASKING = frozenset(
    terms_of(
        """forget delete erase remove wipe drop scrub clear purge unlearn stop remember keep store save memory note
        record told tell said say mention gave know thing stuff bit part everything anything
        please pls plz can could just earlier ever actually dont want last info information details"""
    )
)
_LATEST = 30
_MOST_FORGOTTEN = 3  # a request that fits more is too vague to act on
_LEAST_COSINE, _CLEAR_LEAD = 0.45, 0.1


class Forgetting:
    def __init__(self, graph: Graph, index: VectorIndex, on_change: Callable[[str], None]) -> None:
        self._graph = graph
        self._index = index
        self._on_change = on_change

    def obey(self, source: Source, request: Span) -> None:
        """The owner's digest lists what it forgets, with the undo. A receipt records a request that came to nothing."""
        decisions, outcome = Decisions(self._graph, source.space, "agent", self._on_change), "forget_unmatched"
        for claim in self._meant(source, request):
            try:
                decisions.forget(ForgetRequest(id=claim.fact or ""))
            except PermissionDeniedError as error:
                outcome = "forget_refused"
                log.info("A request to forget was not followed: %s", error.message)
            else:
                outcome = "forget_followed"
                self._graph.write(source.space, partial(_hide, source, request, claim))
        write_receipt(self._graph, source.space, f"asked {source.id} {request.start}", "noticer", outcome, [source.id])

    def _meant(self, source: Source, request: Span) -> list[Claim]:
        topic = [term for term in terms_of(request.text) if term not in _ASKING]
        if not topic:  # "forget what I just said"
            recent = [claim for claim in self._own(source, ["-"], []) if claim.session == source.session]
            turns = self._graph.run(
                "model/timeline", session=source.session, first=source.position, last="", before=2, most=0
            )
            return [claim for claim in recent if claim.memory in {row["id"] for row in turns}][:_MOST_FORGOTTEN]
        embedder = self._index.embedder()
        vector = embedder.embed_query(
            " ".join(w for w in request.text.split() if not _ASKING.intersection(terms_of(w)))
        )
        nearest = [match.item for match in self._index.store.search([vector.tolist()], Scope(source.space), 24)[0]]
        own = self._own(source, topic, nearest)
        if named := [claim for claim in own if set(topic) <= set(terms_of(f"{claim.text} {claim.predicate or ''}"))]:
            return named if len(named) <= _MOST_FORGOTTEN else []
        cosines = (embedder.embed_documents([claim.text for claim in own]) @ vector).tolist() if own else []
        best, second, *_ = [*sorted(cosines, reverse=True), 0, 0]
        return [own[cosines.index(best)]] if best >= max(_LEAST_COSINE, second + _CLEAR_LEAD) else []

    def _own(self, source: Source, terms: list[str], nearest: list[str]) -> list[Claim]:
        wanted = {"search": any_term(source.space, terms), "nearest": nearest, "latest": _LATEST}
        speaker = entity_id_of(source.space, source.first_person)
        rows = self._graph.run("notice/own_facts", space=source.space, speaker=speaker, **wanted)
        claims = (claim_from_row(row["claim"]) for row in rows)
        return [claim for claim in claims if not (claim.said_at and source.at and claim.said_at > source.at)]


def _hide(source: Source, request: Span, forgotten: Claim, transaction: Transaction) -> None:
    """The request may repeat the thing, so its words are forgotten with it."""
    claim = make_claim(source, request, forgotten.subject_name, replace(forgotten, is_about_the_work=False), "noticed")
    settlement = Settlement(transaction, source.space, "noticer")
    settlement.add([replace(claim, kind="other", fact=forgotten.fact, retracted_as=forgotten.fact)])
    settlement.commit()
