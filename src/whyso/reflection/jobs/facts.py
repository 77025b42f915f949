"""The jobs that look at facts again, for what could not be seen as each one came in."""

from collections import Counter
from datetime import timedelta
from functools import partial

from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Transaction
from whyso.ingest.enrich.judgements import may_be_the_same
from whyso.language.comparison import particulars
from whyso.reflection.similar import Pair, believed, judged_by_model, similar_pairs
from whyso.reflection.task import Counts, Task
from whyso.rules.trust import rank

_WEIGHTS = {"denial": 0.9, "opposite": 0.8, "other_amount": 0.7, "model": 0.65, "other_time": 0.6}
_VALUES_THAT_MAKE_A_LIST = 3

_MOST = 2000


def merge(task: Task) -> None:
    """Make one fact of two that say the same, with the evidence of both."""
    floor = task.settings.duplicate_cosine
    for ids in task.new("facts", "by_rule", after_stage="embed"):
        pairs = [p for p in similar_pairs(task, ids, floor) if p.relation == "same" and _agree_beyond_words(p)]
        task.commit(partial(_merge, task, pairs))
    for verdicts in judged_by_model(task, floor, _could_be_duplicates):
        task.commit(partial(_merge, task, [pair for pair, verdict in verdicts if verdict == "duplicate"]))


def _agree_beyond_words(pair: Pair) -> bool:
    """Two runs or two tenancies can be told in the same words. And an agent's word may only echo a stronger one:
    if it came first, its dates and structure would become those of the merged fact."""
    first, second = sorted(
        (pair.earlier.claim, pair.later.claim), key=lambda c: c.said_at.timestamp() if c.said_at else 0
    )
    is_undated_repeat = second.valid_from is None and not pair.later.wording.is_past
    is_one_period = first.valid_to == second.valid_to and (first.valid_from == second.valid_from or is_undated_repeat)
    return is_one_period and (first.authority == second.authority or rank(first.authority) > rank("assistant"))


def _could_be_duplicates(pair: Pair) -> bool:
    later, earlier = pair.later, pair.earlier
    return (
        _agree_beyond_words(pair)
        and later.wording.is_past == earlier.wording.is_past
        and particulars(later.wording) == particulars(earlier.wording)
        and may_be_the_same(later.claim, earlier.claim)
    )


def _merge(task: Task, pairs: list[Pair], transaction: Transaction) -> Counts:
    facts = believed(transaction, task.space, [fact.id for pair in pairs for fact in (pair.later, pair.earlier)])
    settlement = Settlement(transaction, task.space, task.by)
    links = [(p.later.claim, p.earlier.claim) for p in pairs if p.later.id in facts and p.earlier.id in facts]
    settlement.link("repeats", links)
    settlement.commit()
    return {"merged": len(facts) - len(believed(transaction, task.space, list(facts)))}


def contest(task: Task) -> None:
    """Find conflicts among similar facts that ingest could not see, and let a few at a time take effect."""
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


def promote(task: Task) -> None:
    """Check each fact's standing against its evidence as it is now.

    whyso's own writes settle a fact at once. This catches the rest: edits in Neo4j Browser, and changed rules."""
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
