"""Find conflicts among similar facts that ingest could not see, and let a few at a time take effect."""

from collections import Counter
from datetime import timedelta
from functools import partial

from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Transaction
from whyso.reflection.similar import Pair, believed, judged_by_model, similar_pairs
from whyso.reflection.task import Counts, Task

_WEIGHTS = {"denial": 0.9, "opposite": 0.8, "other_amount": 0.7, "model": 0.65, "other_time": 0.6}
_VALUES_THAT_MAKE_A_LIST = 3


def run(task: Task) -> None:
    floor = task.settings.conflict_cosine
    for ids in task.new("facts", "by_rule", after_stage="embed"):
        task.commit(partial(_nominate, task, _by_rule(similar_pairs(task, ids, floor))))
    try:
        for verdicts in judged_by_model(task, floor, lambda pair: not pair.later.wording.is_past):
            found = [(pair, "model") for pair, verdict in verdicts if verdict == "contradiction"]
            task.commit(partial(_nominate, task, found))
    finally:  # a model that is down must not hold up what the rules found
        task.rewind()
        if task.graph.run("reflect/has_candidates", space=task.space):
            task.commit(partial(_activate, task), is_last=True)


def _by_rule(pairs: list[Pair]) -> list[tuple[Pair, str]]:
    """Many values in one wording are a list, not a quarrel."""
    found = [pair for pair in pairs if pair.relation in _WEIGHTS]
    values = Counter(fact.id for pair in found for fact in (pair.later, pair.earlier))
    return [
        (pair, str(pair.relation))
        for pair in found
        if pair.relation == "denial" or max(values[pair.later.id], values[pair.earlier.id]) < _VALUES_THAT_MAKE_A_LIST
    ]


def _nominate(task: Task, found: list[tuple[Pair, str]], transaction: Transaction) -> Counts:
    conflicts = [
        {
            "later": p.later.id,
            "earlier": p.earlier.id,
            "signal": signal,
            "weight": round(_WEIGHTS[signal] * p.cosine, 3),
        }
        for p, signal in found
    ]
    now = transaction.now().isoformat()
    return {
        "candidates": transaction.run("reflect/add_conflicts", space=task.space, conflicts=conflicts, now=now)[0][
            "added"
        ]
    }


def _activate(task: Task, transaction: Transaction) -> Counts:
    cutoff = transaction.now() - timedelta(days=task.settings.conflict_expiry_days)
    expired = transaction.run("reflect/expire_conflicts", space=task.space)[0]
    limit = task.settings.conflict_activations
    taken = transaction.run("reflect/take_conflicts", space=task.space, limit=limit, cutoff=cutoff.isoformat())
    facts = believed(transaction, task.space, [fact for row in taken for fact in row.values()])
    settlement = Settlement(transaction, task.space, task.by)
    pairs = [(row["later"], row["earlier"]) for row in taken if facts.keys() >= set(row.values())]
    settlement.link("disputes", [(facts[later].claim, facts[earlier].claim) for later, earlier in pairs])
    settlement.commit()
    return expired | {"activated": len(pairs)}
