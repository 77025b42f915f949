"""Check each fact's standing against its evidence as it is now.

whyso's own writes settle a fact at once. This catches the rest: edits in Neo4j Browser, and changed rules.
"""

from functools import partial

from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Transaction
from whyso.reflection.task import Counts, Task

_MOST = 2000


def run(task: Task) -> None:
    for facts in task.sweep("facts", _MOST):
        task.commit(partial(_revalidate, task, [fact["id"] for fact in facts]))


def _revalidate(task: Task, ids: list[str], transaction: Transaction) -> Counts:
    rows = transaction.run("reflect/baseless_claims", ids=ids)
    deleted = [claim for row in rows for claim in row["deleted"]]
    transaction.run("reflect/delete_claims", ids=deleted)
    transaction.run("beliefs/update_claims", changes=[change for row in rows for change in row["retracted"]])
    settlement = Settlement(transaction, task.space, task.by)
    settlement.touch((row["slot"] for row in rows if row["slot"]), erased_claims=deleted)
    return {"revised": len(settlement.commit()), "claims_dropped": len(deleted)}
