"""Invalidate edges that have lain idle, a few at a time."""

from datetime import datetime
from functools import partial

from whyso.graph.connection import Transaction
from whyso.reflection.task import Counts, Task
from whyso.rules.decay import invalidation_quota


def run(task: Task) -> None:
    if cutoff := task.in_use.cutoff(task.settings.edge_idle_days):
        task.commit(partial(_invalidate, task, cutoff), is_last=True)


def _invalidate(task: Task, cutoff: datetime, transaction: Transaction) -> Counts:
    """The quota is for a day in use, so that running it again and again takes no more."""
    scope = {"space": task.space, "cutoff": cutoff.isoformat(), "today": task.in_use.days[-1]}
    edges = transaction.run("reflect/idle_edges", **scope)[0]
    taken, settings = edges["taken_today"], task.settings
    quota = invalidation_quota(edges["active"] + taken, settings.edge_invalidations, settings.edge_invalidation_share)
    if not edges["overdue"]:
        return {}
    # If no edge at all was shown in all that time, the fault is not with these.
    if taken >= quota or not edges["is_any_shown"]:
        task.is_guarded = True
        return {}
    now = transaction.now().isoformat()
    return transaction.run("reflect/invalidate", **scope, limit=quota - taken, taken_today=taken, now=now)[0]
