"""Rehearsing what is coming up: imagined requests, run through recall. None of it is stored as memory."""

import json
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from whyso.beliefs.erasure import delete_thoughts
from whyso.graph.connection import Queries, Row, Transaction
from whyso.ingest.derived import Grounds
from whyso.model.initiative import Imagined, Rehearsal, Rehearsals
from whyso.model.recall import Recalled, RecallRequest
from whyso.recall.candidates import Candidate
from whyso.recall.citations import Evidence, Statements, citation_of, standing
from whyso.reflection.notebook import noted_in, write_note
from whyso.reflection.task import Counts, Job, Task

Recall = Callable[[RecallRequest], Recalled]

_AHEAD = timedelta(days=14)
_MOST_PLANS, _MOST_GIVEN, _MOST_WHAT_IFS = 5, 3, 2
_SITUATIONS = {"least": 0.2, "most": 2}
# By situation: what an agent would want to know, and a request that calls for it.
_LIKELY = {
    "travel": [
        ("how you like to travel", "Book my flights and a hotel"),
        ("where you set out from", "Where do I live?"),
    ],
    "transport": [("how you get about", "Plan my route there")],
    "food": [("what you and yours can eat", "Book us a table for dinner")],
    "health": [("your conditions and medicines", "List my medication and allergies for the doctor")],
    "gifts": [("what they like", "Suggest a present for them")],
    "family": [("who is in the family", "Who is in my family?")],
    "children": [("the children's needs", "Plan a day out for the kids")],
    "pets": [("who looks after the pets", "Arrange care for our pet")],
    "money": [("your budget", "Work out what I can spend")],
    "home": [("your home", "Find someone to do a job on the house")],
    "career": [("your work", "Help me prepare to talk about my job and experience")],
    "business": [("your business", "Write a short description of my business")],
    "colleagues": [("whom you work with", "Who do I work with?")],
    "exercise": [("your training and injuries", "Plan my training this week")],
    "deploys": [("how you release", "Deploy the release to production")],
    "databases": [("how you migrate", "Run the database migration")],
    "documents": [("how you like documents written", "Draft the report")],
}
_FOR_WHAT_IFS = (
    "The first item is a plan that is coming up. Write at most two what-ifs: something that could go wrong or be "
    'needed, given the other items. Each is one sentence that starts with "What if". Answer with JSON only: '
    '{"statements": [{"text": "What if …?", "cites": ["f_1", "f_2"]}]}. An empty list is a good answer.'
)


def rehearsal_job(recall: Recall) -> Job:
    return Job(partial(_run, recall), timedelta(days=1))


def rehearsals_of(graph: Queries, space: str) -> Rehearsals:
    notes = [(note, json.loads(note["record"])) for note in noted_in(graph, space, ["rehearsal"])]
    ids = {item for note, _ in notes for item in note["sources"]}
    cited = {each.id: citation_of(each) for each in standing(graph, space, ids)}
    rehearsals = [
        Rehearsal(
            plan=plan,
            due=record["due"],
            requests=[
                Imagined(request=request, need=need, given=[cited[item] for item in given if item in cited])
                for need, request, given in record["requests"]
            ],
        )
        for _, record in notes
        if (plan := cited.get(record["plan"])) and plan.status in ("active", "contested")
    ]
    return Rehearsals(rehearsals=sorted(rehearsals, key=lambda each: each.due))


def _run(recall: Recall, task: Task) -> None:
    now = task.graph.now()
    times = {"start": now.isoformat(), "end": (now + _AHEAD).isoformat()}
    ids = [row["id"] for row in task.graph.run("facts/plans", space=task.space, most=_MOST_PLANS, **times)]
    earlier = {json.loads(note["record"])["plan"]: note for note in noted_in(task.graph, task.space, ["rehearsal"])}
    plans = standing(task.graph, task.space, ids)
    of_plans = {item for plan in plans for item in (plan.id, *(each.memory for each in plan.evidence))}
    for plan in plans:
        fact = plan.belief
        if not (fact and fact.due and fact.valid_to and plan.status == "active" and plan.is_of_the_owner):
            continue
        requests = []
        for need, request in _imagined(task, plan):
            cited = recall(RecallRequest(space=task.space, query=request, project=fact.project, record=False)).cited
            requests.append((need, request, [item for item in cited if item not in of_plans][:_MOST_GIVEN]))
        record = json.dumps({"plan": plan.id, "due": fact.due.isoformat(), "requests": requests})
        if (before := earlier.get(plan.id, {})).get("record") != record:
            given = list(dict.fromkeys([plan.id, *(item for _, _, items in requests for item in items)]))
            notes = [({"kind": "rehearsal", "text": plan.text, "record": record}, Grounds(given, given))]
            notes += [] if before else _what_ifs(task, given)
            task.commit(partial(_write, task.space, before.get("id"), notes, fact.valid_to))


def _imagined(task: Task, plan: Candidate) -> list[tuple[str, str]]:
    situations = task.graph.run("rehearsal/situations", id=plan.id, **_SITUATIONS)
    likely = [each for row in situations for each in _LIKELY.get(row["name"], ())]
    return [("anything else about it", f"Help me get ready: {plan.text}"), *likely]


def _what_ifs(task: Task, ids: list[str]) -> list[tuple[Row, Grounds]]:
    if not task.model or task.settings.mode_of("wander") != "on":
        return []
    readable = {row["id"] for row in task.graph.run("rehearsal/readable", ids=ids)}
    if ids[0] not in readable:
        return []
    shown = standing(task.graph, task.space, [item for item in ids if item in readable])
    evidence = Evidence([citation_of(each) for each in shown])
    rows = task.ask(evidence.prompt(_FOR_WHAT_IFS), Statements.model_json_schema(), "statements")["statements"]
    return [
        ({"kind": "what_if", "text": task.capture.redact(each.text)}, Grounds(evidence.ids, each.cites))
        for row in rows[:_MOST_WHAT_IFS]
        if (each := evidence.checked(row, 0))
    ]


def _write(
    space: str, replaced: str | None, notes: list[tuple[Row, Grounds]], until: datetime, transaction: Transaction
) -> Counts:
    delete_thoughts(transaction, space, [replaced] if replaced else [])
    written = [write_note(transaction, space, *note, until - transaction.now()) for note in notes]
    return {"rehearsals": int(written[0]), "what_ifs": sum(written[1:])}
