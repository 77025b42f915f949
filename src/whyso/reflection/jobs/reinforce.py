"""Strengthen each edge once for each conversation that it was shown in."""

from collections import Counter
from functools import partial

from whyso.graph.connection import Transaction
from whyso.reflection.ledger import stored_edges
from whyso.reflection.task import MOST_ITEMS, Counts, Task
from whyso.rules.decay import reinforced
from whyso.rules.ledger import EdgeKey


def run(task: Task) -> None:
    if task.graph.run("reflect/open_entries", space=task.space, limit=1):
        task.commit(partial(_reinforce, task), is_last=True)


def _reinforce(task: Task, transaction: Transaction) -> Counts:
    entries = transaction.run("reflect/open_entries", space=task.space, limit=MOST_ITEMS)
    task.has_more = len(entries) == MOST_ITEMS
    times = Counter(EdgeKey(entry["first"], entry["second"], entry["tier"]) for entry in entries)
    rate = task.settings.edge_reinforcement
    edges = [
        {"edge": row["edge"], "weight": reinforced(row["weight"], rate, times[edge]), "times": times[edge]}
        for edge, row in stored_edges(transaction, list(times)).items()
    ]
    transaction.run("reflect/reinforce", edges=edges, entries=[entry["id"] for entry in entries])
    return {"reinforcements": sum(edge["times"] for edge in edges)}
