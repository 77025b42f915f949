"""Archive memories and facts that have decayed from lack of use."""

from functools import partial

from whyso.beliefs.archive import never_fades, set_archived
from whyso.graph.connection import Transaction
from whyso.reflection.task import Counts, Task
from whyso.rules.decay import days_to_fall_below

_MOST = 1000
_LOW_TRUST = 0.5


def run(task: Task) -> None:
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
        "reflect/decayed", space=task.space, cutoff=cutoff, minor_cutoff=minor_cutoff, low_trust=_LOW_TRUST, limit=_MOST
    )
    task.has_more = len(rows) == _MOST
    lasting = {row["id"] for row in rows if never_fades(row)}
    transaction.run("reflect/never_idle", ids=list(lasting))
    faded = [row["id"] for row in rows if row["id"] not in lasting]
    return {"archived": set_archived(transaction, task.space, faded, archived=True, by=task.by)}
