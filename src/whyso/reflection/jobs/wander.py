"""Take a random walk, and let the chat model write one thought in the journal, or none."""

import random
import uuid
from datetime import timedelta
from functools import partial

from pydantic import BaseModel, ValidationError

from whyso.graph.connection import Transaction
from whyso.ingest.derived import Grounds
from whyso.model.journal import ThoughtKind
from whyso.recall.citations import Evidence, Statement, citation_of, standing
from whyso.reflection.jobs.insights import says_the_same
from whyso.reflection.task import Counts, Task

_STEPS = 6
_STARTS = 5  # a memory may lead nowhere
_INSTRUCTIONS = (
    "You are idly following links through a person's memory. If something here is worth a private note, write one: an "
    "association (two things that belong together), an interpretation (what they may mean), or a claim (a plain fact "
    "that seems to follow, in the third person). Set share only if the person would be glad to hear it. Answer with "
    'JSON only: {"thoughts": [{"kind": "association", "text": "…", "cites": ["m_1", "m_2"], "share": false}]}. '
    "Most walks deserve no note, and an empty list is a good answer."
)


class Musing(Statement):
    kind: ThoughtKind
    share: bool = False


class Musings(BaseModel):
    thoughts: list[Musing]


def run(task: Task) -> None:
    walks = (_walk(task) for _ in range(_STARTS if task.model else 0))
    if not (walk := next((each for each in walks if len(each) > 1), None)):
        return
    evidence = Evidence([citation_of(memory) for memory in standing(task.graph, task.space, walk)])
    rows = task.ask(evidence.prompt(_INSTRUCTIONS), Musings.model_json_schema(), "thoughts")["thoughts"]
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
    now, grounds = transaction.now(), Grounds(evidence.ids, musing.cites if musing else ())
    earlier = transaction.run("journal/thoughts", space=task.space, now=now.isoformat())
    if not musing or any(says_the_same(musing.text, row["thought"]["text"]) for row in earlier):
        return {"rejected": 1}
    if not grounds.stand(transaction, task.space):
        return {}
    thought = f"t_{uuid.uuid4().hex[:20]}"
    times = {"now": now.isoformat(), "expires_at": (now + timedelta(days=task.settings.thought_days)).isoformat()}
    words = {"kind": musing.kind, "text": task.capture.redact(musing.text), "is_worth_sharing": musing.share}
    transaction.run("journal/write", id=thought, space=task.space, **words, **times)
    grounds.carry(transaction, thought)
    return {"thoughts": 1}
