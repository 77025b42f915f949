"""Taking a decision back, along the trail in its receipt. An undo leaves a trail too, and so can be undone."""

import json
import re
from collections.abc import Sequence
from typing import Any

from whyso.beliefs.claims import claim_from_row
from whyso.beliefs.receipts import Alteration
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Queries, Row, Transaction
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.rules.claims import UNBELIEVED, Claim


def looks_like_a_receipt(text: str) -> bool:
    return re.fullmatch(r"r_[0-9a-f]{6,}", text) is not None


def find_receipt(graph: Queries, space: str, prefix: str) -> Row:
    rows = graph.run("decide/receipt", space=space, prefix=prefix)
    if len(rows) != 1:
        raise NotFoundError(f"No one receipt in the space {space} starts with {prefix}.", "`whyso undo` lists them.")
    return dict(rows[0]["receipt"])


def take_back(settlement: Settlement, receipt: Row) -> None:
    """What has been changed again since, or erased, is left as it is."""
    trail = _trail_of(settlement, receipt)
    # Claims go first: those that the decision added vanish, where a memory's would be kept as forgotten.
    for step in reversed(sorted(trail, key=lambda step: step.target.startswith("c_"))):  # noqa: C413 - ties reverse too
        if step.target.startswith("c_"):
            _restore_claim(settlement, step)
        elif step.field == "is_retracted" and step.old:
            retract_memory(settlement, step.target)
        elif step.field == "is_retracted":
            settlement.set_retracted(step.target, False)
        else:
            alter(settlement, step._replace(old=step.new, new=step.old))
    alter(settlement, Alteration(receipt["id"], "is_undone", False, True))


def alter(settlement: Settlement, step: Alteration) -> None:
    """An edge's weight, a receipt, or whether a memory is held."""
    run = settlement.transaction.run
    if step.field == "weight":
        run("ledger/scale", edge=step.target.split(), factor=step.new / step.old if step.old else 1)
    elif step.field == "is_undone":
        run("decide/set_undone", id=step.target, is_undone=step.new)
    else:
        run("decide/set_held", id=step.target, mark=step.field, is_held=step.new)
    settlement.trail.append(step)


def retract(settlement: Settlement, claims: Sequence[Claim]) -> None:
    for claim in claims:
        if not claim.retracted_as:
            settlement.update(claim, retracted_as=claim.fact or UNBELIEVED)


def retract_memory(settlement: Settlement, memory: str) -> None:
    transaction = settlement.transaction
    settlement.set_retracted(memory, True)
    retract(settlement, claims_quoting(transaction, [memory]) + inferred_from(transaction, memory))


def accept_memory(settlement: Settlement, memory: str) -> None:
    """An earlier acceptance may have been undone, and have left it and its claims retracted."""
    settlement.set_retracted(memory, False)
    settlement.note_stored(memory)
    for claim in claims_quoting(settlement.transaction, [memory]):
        settlement.update(claim, retracted_as=None)


def inferred_from(transaction: Transaction, item: str) -> list[Claim]:
    """The insights that cite it. One that the owner has confirmed keeps the owner's claim."""
    insights = [row["id"] for row in transaction.run("derived/resting_on", ids=[item]) if row["cites_it"]]
    return [claim for claim in claims_quoting(transaction, insights) if claim.authority == "inferred"]


def claims_quoting(transaction: Transaction, memories: list[str]) -> list[Claim]:
    return [claim_from_row(row["claim"]) for row in transaction.run("beliefs/claims_of", memories=memories)]


def _trail_of(settlement: Settlement, receipt: Row) -> list[Alteration]:
    if receipt["trail"] is not None:
        return [Alteration(*json.loads(step)) for step in receipt["trail"]]
    if receipt["reason"] != "forget":
        raise InvalidInputError("That receipt is of nothing that can be undone.", "`whyso undo` lists what can.")
    item = receipt["about"][0]
    rows = settlement.transaction.run("decide/forgotten_claims", space=settlement.space, id=item)
    claims = [Alteration(row["id"], "retracted_as", None, row["retracted_as"]) for row in rows]
    return [Alteration(item, "is_retracted", False, True), *claims]


def _restore_claim(settlement: Settlement, step: Alteration) -> None:
    for row in settlement.transaction.run("beliefs/claim", id=step.target):
        claim, present = claim_from_row(row["claim"]), row["claim"].get(step.field)
        if (restored := _without(step, present)) != present:
            settlement.update(claim, **{step.field: restored})
            settlement.touch([claim.slot])


def _without(step: Alteration, present: Any) -> Any:
    """The value as it would be if that step had never been taken."""
    if isinstance(step.new, list):
        kept = [each for each in present or () if each in step.old or each not in step.new]
        return kept + [each for each in step.old if each not in step.new and each not in kept]
    if type(step.new) is int:
        return present - step.new + step.old
    return step.old if present == step.new else present
