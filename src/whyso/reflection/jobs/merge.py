"""Make one fact of two that say the same, with the evidence of both."""

from functools import partial

from whyso.beliefs.settling import Settlement
from whyso.graph.connection import Transaction
from whyso.ingest.enrich.judging import may_be_the_same
from whyso.language.comparing import particulars
from whyso.reflection.similar import Pair, believed, judged_by_model, similar_pairs
from whyso.reflection.task import Counts, Task


def run(task: Task) -> None:
    floor = task.settings.duplicate_cosine
    for ids in task.new("facts", "by_rule", after_stage="embed"):
        pairs = [p for p in similar_pairs(task, ids, floor) if p.relation == "same" and _share_their_time(p)]
        task.commit(partial(_merge, task, pairs))
    for verdicts in judged_by_model(task, floor, _could_be_duplicates):
        task.commit(partial(_merge, task, [pair for pair, verdict in verdicts if verdict == "duplicate"]))


def _share_their_time(pair: Pair) -> bool:
    """Two runs, two purchases or two tenancies can be told in the same words."""
    later, earlier = pair.later.claim, pair.earlier.claim
    is_one_event = not pair.later.wording.is_past or later.valid_from == earlier.valid_from
    return later.valid_to == earlier.valid_to and is_one_event


def _could_be_duplicates(pair: Pair) -> bool:
    later, earlier = pair.later, pair.earlier
    return (
        _share_their_time(pair)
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
