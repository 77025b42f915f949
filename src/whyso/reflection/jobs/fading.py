"""The jobs that follow use: what is shown grows stronger, and what lies idle fades."""

from collections import Counter
from datetime import datetime, timedelta
from functools import partial

from whyso.beliefs.archive import never_fades, set_archived
from whyso.beliefs.erasure import delete_thoughts
from whyso.graph.connection import Transaction
from whyso.handoffs.offloads import delete_offloads
from whyso.reflection.ledger import stored_edges
from whyso.reflection.task import MOST_ITEMS, Counts, Task
from whyso.rules.decay import day_of, days_to_fall_below, invalidation_quota, reinforced
from whyso.rules.learning import DAYS_OF_REST
from whyso.rules.ledger import EdgeKey

_MOST_ARCHIVED = 1000
_LOW_TRUST = 0.5

_MOST_PRUNED = 20_000
_MOST_RECALLS = 5000  # and as many needs


def reinforce(task: Task) -> None:
    """Strengthen each edge once for each conversation that it was shown in, unless a reply has ignored its line."""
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


def invalidate(task: Task) -> None:
    """Invalidate edges that have lain idle, a few at a time."""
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


def archive(task: Task) -> None:
    """Archive memories and facts that have decayed from lack of use."""
    settings = task.settings
    half_lives = (
        settings.archive_half_life_days,
        min(settings.archive_minor_half_life_days, settings.archive_half_life_days),
    )
    cutoff, minor_cutoff = (task.in_use.cutoff(days_to_fall_below(settings.archive_below, h)) for h in half_lives)
    if minor_cutoff:
        task.commit(
            partial(_archive, task, cutoff.isoformat() if cutoff else None, minor_cutoff.isoformat()), is_last=True
        )


def _archive(task: Task, cutoff: str | None, minor_cutoff: str, transaction: Transaction) -> Counts:
    rows = transaction.run(
        "reflect/decayed",
        space=task.space,
        cutoff=cutoff,
        minor_cutoff=minor_cutoff,
        low_trust=_LOW_TRUST,
        limit=_MOST_ARCHIVED,
    )
    task.has_more = len(rows) == _MOST_ARCHIVED
    lasting = {row["id"] for row in rows if never_fades(row)}
    transaction.run("reflect/never_idle", ids=list(lasting))
    faded = [row["id"] for row in rows if row["id"] not in lasting]
    return {"archived": set_archived(transaction, task.space, faded, archived=True, by=task.by)}


def prune(task: Task) -> None:
    """Keep the ledger bounded, and delete the thoughts and offloaded texts that have expired."""
    if expired := delete_thoughts(task.graph, task.space) if not task.is_dry_run else 0:
        task.counts["thoughts_expired"] += expired
    if expired := delete_offloads(task.graph, task.space) if not task.is_dry_run else 0:
        task.counts["offloads_expired"] += expired
    if not task.in_use.days:
        return
    cutoff = (task.graph.now() - timedelta(days=task.settings.ledger_days)).isoformat()
    pruned = task.commit(lambda tx: tx.run("reflect/prune", space=task.space, cutoff=cutoff, limit=_MOST_PRUNED)[0])
    task.has_more = pruned["entries"] == _MOST_PRUNED
    bounds = {"cutoff": cutoff, "most": _MOST_RECALLS, "rested": day_of(task.graph.now().timestamp()) - DAYS_OF_REST}
    task.commit(lambda transaction: transaction.run("learn/prune", space=task.space, **bounds)[0])
