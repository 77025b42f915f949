"""Pairs of believed facts that are close in meaning. The cosine only nominates them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from whyso.beliefs.claims import THE_USER, claim_from_row
from whyso.graph.connection import Queries
from whyso.language.comparison import Relation, Wording, relation, wording_of
from whyso.reflection.task import Task
from whyso.rules.claims import Claim, share_a_scope
from whyso.vectors.store import Scope

_NEAREST = 16  # memories are among them
_MOST_JUDGED = 5  # model calls for one space in one run
_FACTS_FOR_THE_MODEL = 250


@dataclass(frozen=True)
class Believed:
    id: str
    arrival: int
    claim: Claim
    is_for_the_model: bool
    ruled_on: list[str]  # facts that it has been set against already

    @property
    def text(self) -> str:
        """With its subject, which a statement that came with one need not repeat."""
        text, subject = self.claim.text, self.claim.subject_name
        return text if subject == THE_USER or subject.lower() in text.lower() else f"{subject}: {text}"

    @cached_property
    def wording(self) -> Wording:
        return wording_of(self.text, self.claim.subject_name)


@dataclass(frozen=True)
class Pair:
    later: Believed
    earlier: Believed
    cosine: float

    @cached_property
    def relation(self) -> Relation | None:
        return relation(self.later.wording, self.earlier.wording)


def believed(graph: Queries, space: str, ids: Sequence[str]) -> dict[str, Believed]:
    rows = graph.run("reflect/believed", space=space, ids=list(set(ids)))[0]["facts"]
    return {row["id"]: Believed(**row | {"claim": claim_from_row(row["claim"])}) for row in rows}


def nearest(task: Task, ids: Sequence[str], floor: float) -> dict[str, dict[str, float]]:
    """For each fact, the cosines of the other facts nearest to it."""
    task.index.embedder()  # raises if the index is not usable
    vectors = task.index.store.vectors_of(ids)
    found = task.index.store.search(list(vectors.values()), Scope(task.space), _NEAREST) if vectors else []
    return {
        fact: {m.item: m.cosine for m in matches if m.item.startswith("f_") and m.item != fact and m.cosine > floor}
        for fact, matches in zip(vectors, found, strict=True)
    }


def similar_pairs(task: Task, ids: Sequence[str], floor: float) -> list[Pair]:
    """Each of these facts with those that arrived before it, the closest pairs first."""
    cosines = nearest(task, ids, floor)
    wanted = [fact for own, near in cosines.items() if near for fact in (own, *near)]
    facts = believed(task.graph, task.space, wanted)
    pairs = [
        Pair(facts[own], facts[other], cosine)
        for own, near in cosines.items()
        for other, cosine in near.items()
        if own in facts and other in facts
        if facts[other].arrival < facts[own].arrival and other not in facts[own].ruled_on
        if _may_share_a_subject(facts[own].claim, facts[other].claim)
        if share_a_scope(facts[own].claim, facts[other].claim)
    ]
    return sorted(pairs, key=lambda pair: (-pair.cosine, pair.later.arrival, pair.earlier.arrival))


def _may_share_a_subject(first: Claim, second: Claim) -> bool:
    """A statement that the rules could not read has its speaker for a subject, whatever it is about."""
    return first.subject == second.subject or not first.predicate or not second.predicate


Verdict = Literal["duplicate", "contradiction"]


def judged_by_model(task: Task, floor: float, is_open: Callable[[Pair], bool]) -> Iterator[list[tuple[Pair, Verdict]]]:
    """Batches of verdicts on the closest pairs that the rules leave open. Commit once for each batch."""
    if not task.model:
        return
    for ids in task.new("facts", "by_model", after_stage="embed", most=_FACTS_FOR_THE_MODEL):
        groups: dict[str, list[Pair]] = {}
        for pair in similar_pairs(task, ids, floor):
            is_allowed = pair.later.is_for_the_model and pair.later.claim.memory != pair.earlier.claim.memory
            if is_allowed and pair.relation is None and is_open(pair):
                groups.setdefault(pair.later.id, []).append(pair)
        yield [verdict for pairs in list(groups.values())[:_MOST_JUDGED] for verdict in _judge(task, pairs)]


def _judge(task: Task, pairs: list[Pair]) -> list[tuple[Pair, Verdict]]:
    from whyso.ingest.enrich.graphiti import Graphiti

    texts = [pair.earlier.text for pair in pairs]
    duplicates, contradicted = Graphiti(task.ask, task.space).judge(pairs[0].later.text, texts)
    return [
        (pairs[number], "contradiction" if number in contradicted else "duplicate")
        for number in sorted(duplicates | contradicted)
    ]
