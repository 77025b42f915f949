"""Memories that await the owner's word: edits found in files, and secrets that were stored before they were known."""

from whyso.beliefs.claims import claim_from_row
from whyso.beliefs.decisions import Decisions
from whyso.beliefs.facts import Facts
from whyso.beliefs.receipts import Alteration
from whyso.beliefs.settlement import Settlement
from whyso.beliefs.undoing import accept_memory, alter, retract_memory
from whyso.graph.connection import Queries, Row, Transaction
from whyso.ingest.capture import Capture, Incoming
from whyso.ingest.marks import INDEXING_STAGES
from whyso.model.decisions import Decision, Held
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.model.facts import Fact
from whyso.rules.identity import digest

HELD_TOKEN = "oa_h"
_MARKS = {"edit": "is_unapproved", "secret": "holds_secret"}


def propose(capture: Capture, space: str, proposals: list[Incoming], transaction: Transaction) -> int:
    """Each is stored as if forgotten, so that nothing reads it. Returns how many were not erased before."""
    stored = [capture.store_in(transaction, space, each, stages=[]) for each in proposals]
    for memory in filter(None, stored):
        transaction.run("decide/set_retracted", id=memory, is_retracted=True, now=transaction.now().isoformat())
    return len(stored) - stored.count(None)


def held_in(graph: Queries, capture: Capture, space: str) -> dict[str, list[Held]]:
    """By kind."""
    held: dict[str, list[Held]] = {kind: [] for kind in _MARKS}
    for token, row in _by_token(graph, space).items():
        held[row["kind"]].append(Held.model_validate(row | {"token": token, "text": capture.redact(row["text"])}))
    return held


def decide_held(decisions: Decisions, space: str, token: str, is_approved: bool) -> tuple[Decision, list[str]]:
    """Also returns the memory that it released, if any, whose facts are yet to be drawn."""
    about, released = list[str](), list[str]()

    def apply(settlement: Settlement) -> None:
        transaction = settlement.transaction
        if not (row := _by_token(transaction, space).get(token)):
            raise NotFoundError(f"Nothing in the space {space} awaits that token.", "`whyso review` lists what does.")
        if row["kind"] == "secret" and not is_approved:
            raise InvalidInputError("Only erasing removes a secret.", f"Run `whyso erase {row['id']} --yes`.")
        about.extend([row["id"]] * (row["kind"] == "edit"))  # the list of acts must not show a secret
        alter(settlement, Alteration(row["id"], _MARKS[row["kind"]], True, False))
        if is_approved and row["kind"] == "edit" and not row["is_in_force"]:
            accept_memory(settlement, row["id"])
            released.append(row["id"])
            transaction.run("decide/release", id=row["id"], now=transaction.now().isoformat(), stages=INDEXING_STAGES)
        elif not is_approved and row["is_in_force"]:
            retract_memory(settlement, row["id"])

    return decisions.decide(token, "approve" if is_approved else "reject", about, apply), released


def drawn_from(facts: Facts, memories: list[str]) -> list[Fact]:
    """Their facts, and what those replaced."""
    claims = (claim_from_row(row["claim"]) for row in facts.graph.run("beliefs/claims_of", memories=memories))
    views = facts.load(claim.fact for claim in claims if claim.fact)
    return facts.records(fact for view in views for fact in (view.id, *view.state.replaces))


def _by_token(graph: Queries, space: str) -> dict[str, Row]:
    return {f"{HELD_TOKEN}{digest(row['id'], row['kind'])[:9]}": row for row in graph.run("decide/held", space=space)}
