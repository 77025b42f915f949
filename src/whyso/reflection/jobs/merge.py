"""Make one fact of two that say the same, with the evidence of both."""

from functools import partial

from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Transaction
from whyso.ingest.enrich.judging import may_be_the_same
from whyso.language.comparing import particulars
from whyso.reflection.similar import Pair, believed, judged_by_model, similar_pairs
from whyso.reflection.task import Counts, Task
from whyso.rules.trust import rank


def run(task: Task) -> None:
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
