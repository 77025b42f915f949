"""The jobs in which the chat model thinks about memories: insights, and thoughts for the journal."""

import random
from datetime import timedelta
from functools import partial
from typing import Literal

from pydantic import BaseModel, ValidationError

from whyso.beliefs.erasure import discard
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Transaction
from whyso.ingest.derived import Grounds, claim_in, store_derived
from whyso.language.terms import terms_of
from whyso.model.memories import Message
from whyso.recall.candidates import Candidate
from whyso.recall.citations import Evidence, Statement, Statements, citation_of, standing
from whyso.reflection.notebook import noted_in, write_note
from whyso.reflection.task import Counts, Task
from whyso.rules.claims import conflicts, restates
from whyso.rules.identity import digest

_CALLS = 3  # for one space in one run
_BATCH = {"among": 2000, "neighbours": 7, "fewest_neighbours": 2, "most_reads": 3}
_MOST_OF_A_BATCH = 2
_SAYS_THE_SAME = 0.75  # the share of its terms that another text has
_SOURCE = "insight"
_FOR_INSIGHTS = (
    "These related memories are from several conversations. Name at most two lasting patterns that none of them states "
    "alone, such as a habit, a recurring difficulty or a preference. Each is one plain sentence in the third person, "
    "and cites at least two memories. Do not guess at health, beliefs or motives. Answer with JSON only: "
    '{"statements": [{"text": "User …", "cites": ["m_1", "m_2"]}]}. An empty list is a good answer.'
)

_STEPS = 6
_STARTS = 5  # a memory may lead nowhere
_FOR_A_WALK = (
    "You are idly following links through a person's memory. If something here is worth a private note, write one: an "
    "association (two things that belong together), an interpretation (what they may mean), or a claim (a plain fact "
    "that seems to follow, in the third person). Set share only if the person would be glad to hear it. Answer with "
    'JSON only: {"thoughts": [{"kind": "association", "text": "…", "cites": ["m_1", "m_2"], "share": false}]}. '
    "Most walks deserve no note, and an empty list is a good answer."
)


def insights(task: Task) -> None:
    """Have the chat model look for patterns across related memories. Each is a fact, inferred and provisional."""
    for _ in range(0 if not task.model else 1 if task.is_dry_run else _CALLS):  # undone, it would read the same again
        if not (rows := task.graph.run("insights/batches", space=task.space, **_BATCH)):
            return
        ids = rows[0]["ids"]
        memories = standing(task.graph, task.space, ids)
        evidence = Evidence([citation_of(memory) for memory in memories])
        proposed = task.ask(evidence.prompt(_FOR_INSIGHTS), Statements.model_json_schema(), "statements")["statements"]
        checked = [each for row in proposed if (each := evidence.checked(row, 0)) and _is_a_pattern(each, memories)]
        task.commit(partial(_store, task, ids, evidence, checked[:_MOST_OF_A_BATCH], len(proposed)))


def says_the_same(text: str, other: str) -> bool:
    own = set(terms_of(text)) - {"user"}
    return len(own & set(terms_of(other))) >= _SAYS_THE_SAME * len(own)


def _is_a_pattern(insight: Statement, memories: list[Candidate]) -> bool:
    cited = [memory for memory in memories if memory.id in insight.cites]
    is_an_echo = any(says_the_same(insight.text, f"{memory.speaker} {memory.text}") for memory in memories)
    return len({memory.session_id for memory in cited}) > 1 and not is_an_echo


def _store(
    task: Task, read: list[str], evidence: Evidence, insights: list[Statement], proposed: int, transaction: Transaction
) -> Counts:
    transaction.run("insights/count_reads", ids=read)
    stored = sum(_add(task, transaction, insight, Grounds(evidence.ids, insight.cites)) for insight in insights)
    return {"batches_read": 1, "insights": stored, "rejected": proposed - stored}


def _add(task: Task, transaction: Transaction, insight: Statement, grounds: Grounds) -> bool:
    """It must be new, and must leave what people have said as it is."""
    earlier = transaction.run("insights/earlier", ids=list(grounds.shown))
    if any(says_the_same(insight.text, row["text"]) for row in earlier):
        return False
    key = digest(insight.text)
    message = Message(text=insight.text, id=key, source=_SOURCE, session=f"{_SOURCE} {key[:6]}")
    if not (memory := store_derived(task.capture, transaction, task.space, "insight", message, grounds)):
        return False
    claim, settlement = (
        claim_in(transaction, task.space, memory, "inferred"),
        Settlement(transaction, task.space, task.by),
    )
    known = [held for held in settlement.claims_in([claim.slot]) if held.id != claim.id]
    if any(restates(claim, held) or conflicts(claim, held) for held in known):
        discard(transaction, task.space, [memory])
        return False
    settlement.add([claim])
    return bool(settlement.commit())


class Musing(Statement):
    kind: Literal["association", "interpretation", "claim"]
    share: bool = False


class Musings(BaseModel):
    thoughts: list[Musing]


def wander(task: Task) -> None:
    """Take a random walk, and let the chat model write one thought in the journal, or none."""
    walks = (_walk(task) for _ in range(_STARTS if task.model else 0))
    if not (walk := next((each for each in walks if len(each) > 1), None)):
        return
    evidence = Evidence([citation_of(memory) for memory in standing(task.graph, task.space, walk)])
    rows = task.ask(evidence.prompt(_FOR_A_WALK), Musings.model_json_schema(), "thoughts")["thoughts"]
    if rows:
        task.commit(partial(_write, task, evidence, _checked(rows[0], evidence)))


def _walk(task: Task) -> list[str]:
    arrival = random.randint(1, max(task.arrivals, 1))
    walk = [row["id"] for row in task.graph.run("journal/start", space=task.space, arrival=arrival)]
    while 0 < len(walk) < _STEPS and (ways := task.graph.run("journal/steps", id=walk[-1], walked=walk)):
        walk += random.choices([way["id"] for way in ways], [way["weight"] + 0.01 for way in ways])
    return walk


def _checked(row: object, evidence: Evidence) -> Musing | None:
    try:
        musing = Musing.model_validate(row)
    except ValidationError:  # the caller counts it
        return None
    statement = evidence.checked(row, 0)
    return musing.model_copy(update=dict(statement)) if statement else None


def _write(task: Task, evidence: Evidence, musing: Musing | None, transaction: Transaction) -> Counts:
    if not musing or any(says_the_same(musing.text, row["text"]) for row in noted_in(transaction, task.space)):
        return {"rejected": 1}
    fields = {"kind": musing.kind, "text": task.capture.redact(musing.text), "is_worth_sharing": musing.share}
    lasts = timedelta(days=task.settings.thought_days)
    return {"thoughts": int(write_note(transaction, task.space, fields, Grounds(evidence.ids, musing.cites), lasts))}
