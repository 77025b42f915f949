"""The ways out of the journal: the owner reads it, the digest shares a thought, or review lets a claim into memory."""

from datetime import datetime, timedelta
from functools import partial
from typing import get_args

from whyso.beliefs.decisions import Decisions
from whyso.beliefs.receipts import decided
from whyso.beliefs.settlement import Settlement
from whyso.beliefs.undoing import accept_memory
from whyso.graph.connection import Graph, Queries, Row, Transaction
from whyso.ingest.capture import Capture
from whyso.ingest.derived import Grounds, claim_in, store_derived
from whyso.model.decisions import Decision
from whyso.model.errors import NotFoundError
from whyso.model.journal import Journal, JournalRequest, ReadingScope, Thought, Trace
from whyso.model.memories import Message
from whyso.model.settings import Settings
from whyso.recall.citations import citation_of, standing
from whyso.reflection.notebook import leave_trace, noted_in, traces_in
from whyso.reflection.speaking import Voice
from whyso.rules.identity import digest

JOURNAL_TOKEN = "oa_t"
_READINGS_SHOWN = 20
_FRESH = timedelta(days=1)  # what was not shared in time is never caught up on


class Journals:
    """Whatever shows a thought leaves a trace."""

    def __init__(self, graph: Graph, capture: Capture, settings: Settings) -> None:
        self._graph = graph
        self._capture = capture
        self._settings = settings

    def read(self, request: JournalRequest) -> Journal:
        space, rows = request.space, noted_in(self._graph, request.space)
        if request.keep:
            named = [row["id"] for row in rows if row["id"].startswith(request.keep.strip("[] "))]
            if len(named) != 1:
                raise NotFoundError(
                    f"{request.keep} is not the id of exactly one thought.", "`whyso journal` lists them."
                )
            self._graph.run("journal/keep", id=named[0])
            rows = noted_in(self._graph, space)
        rows = [row for row in rows if request.kind in (None, row["kind"])]
        leave_trace(self._graph, space, request.kind or "all", len(rows))
        readings = traces_in(self._graph, space, get_args(ReadingScope), _READINGS_SHOWN)
        return Journal(thoughts=self._records(space, rows), readings=[Trace(**row) for row in readings])

    def claims(self, space: str) -> list[Thought]:
        """Those that await the owner's word."""
        if rows := list(_open_claims(self._graph, space, noted_in(self._graph, space)).values()):
            leave_trace(self._graph, space, "review", len(rows))
        return self._records(space, rows)

    def decide(self, decisions: Decisions, space: str, token: str, is_approved: bool) -> Decision:
        def apply(settlement: Settlement) -> None:
            transaction = settlement.transaction
            if not (row := _open_claims(transaction, space, noted_in(transaction, space)).get(token)):
                raise NotFoundError(
                    f"Nothing in the space {space} awaits that token.", "`whyso review` lists what does."
                )
            message = Message(text=row["text"], id=row["id"], source="journal", session=f"journal {row['id'][:8]}")
            grounds = Grounds(row["walk"], row["sources"])
            if is_approved and (
                memory := store_derived(self._capture, transaction, space, "thought", message, grounds)
            ):
                accept_memory(settlement, memory)
                settlement.add([claim_in(transaction, space, memory, "owner")])

        return decisions.decide(token, "approve" if is_approved else "reject", [], apply)

    def share(self, space: str) -> Thought | None:
        is_any = self._settings.mode_of("wander") == "on" and noted_in(self._graph, space)
        rows = self._graph.write(space, partial(self._share, space)) if is_any else []
        return next(iter(self._records(space, rows)), None)

    def _share(self, space: str, transaction: Transaction) -> list[Row]:
        now, voice = transaction.now(), Voice(transaction, space, self._settings)
        for row in noted_in(transaction, space) if voice.gate.is_open and voice.gate.liking("thought") else ():
            is_fresh = now - datetime.fromisoformat(row["at"]) <= _FRESH
            sources = set(row["sources"])
            is_a_repeat = any(2 * len(sources.intersection(each["about"])) >= len(sources) for each in voice.shares)
            if row["is_worth_sharing"] and is_fresh and not row["is_stale"] and not is_a_repeat:
                voice.speak(row, "digest")
                return [row | {"shared_at": now}]
        return []

    def _records(self, space: str, rows: list[Row]) -> list[Thought]:
        tokens = {row["id"]: token for token, row in _open_claims(self._graph, space, rows).items()}
        cited = standing(self._graph, space, {source for row in rows for source in row["sources"]})
        by_id = {item.id: citation_of(item) for item in cited}
        sources = ([by_id[source] for source in row["sources"] if source in by_id] for row in rows)
        return [
            Thought.model_validate(row | {"sources": own, "token": tokens.get(row["id"])})
            for row, own in zip(rows, sources, strict=True)
            if len(own) == len(row["sources"])  # it may repeat what has been forgotten
        ]


def _open_claims(graph: Queries, space: str, rows: list[Row]) -> dict[str, Row]:
    claims = {f"{JOURNAL_TOKEN}{digest(r['id'])[:9]}": r for r in rows if r["kind"] == "claim" and not r["is_stale"]}
    answered = decided(graph, space, claims) if claims else {}
    return {token: row for token, row in claims.items() if token not in answered}
