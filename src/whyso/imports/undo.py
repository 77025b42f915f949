"""Undoing an import. Unlike an erasure it leaves no tombstone, so the same file can be imported again."""

from functools import partial

from whyso.beliefs.claims import claim_from_row
from whyso.beliefs.erasure import remove
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Transaction
from whyso.model.errors import NotFoundError
from whyso.model.operations import ImportUndone, UndoImportRequest
from whyso.rules.identity import space_key

_EXAMPLES = 5


def undo_import(graph: Graph, request: UndoImportRequest) -> ImportUndone:
    """If it is interrupted, run it again."""
    rows = graph.run("imports/changes", import_id=request.import_id, examples=_EXAMPLES)
    if not rows and not graph.run("imports/receipt", import_id=request.import_id):
        raise NotFoundError(f"There is no import {request.import_id}.", "`whyso import` prints the id of each.")
    result = ImportUndone(undone=request.confirm, spaces=[row["space"] for row in rows])
    for row in rows:
        result.memories += len(row["added"])
        result.reinstated += len(row["replaced"])
        if not request.confirm:
            result.examples = (result.examples + row["examples"])[:_EXAMPLES]
            continue
        # In this order, a fact that an edit left standing is never without evidence.
        graph.write(row["space"], partial(_reinstate, row["space"], row["replaced"]))
        result.current_again += remove(graph, row["space"], row["added"])
    return result


def _reinstate(space: str, ids: list[str], transaction: Transaction) -> None:
    standing = {row["claim"] for row in transaction.run("imports/reinstate", ids=ids, space_key=space_key(space))}
    settlement = Settlement(transaction, space, "owner:undo")
    for claim in (claim_from_row(row["claim"]) for row in transaction.run("beliefs/claims_of", memories=ids)):
        if claim.id in standing:
            settlement.update(claim, retracted_as=None)
    settlement.commit()
