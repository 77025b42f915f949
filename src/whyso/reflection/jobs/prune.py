"""Keep the ledger bounded."""

from datetime import timedelta

from whyso.reflection.task import Task

_MOST = 20_000


def run(task: Task) -> None:
    if not task.in_use.days:
        return
    cutoff = (task.graph.now() - timedelta(days=task.settings.ledger_days)).isoformat()
    pruned = task.commit(lambda tx: tx.run("reflect/prune", space=task.space, cutoff=cutoff, limit=_MOST)[0])
    task.has_more = pruned["entries"] == _MOST
