"""Open loops: what is unfinished. A job finds and closes them, and the brief gives an agent one to raise."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from whyso.graph.connection import Graph, Queries, Row, Transaction
from whyso.ingest.derived import Grounds
from whyso.language.plans import date_of_a_plan
from whyso.language.unfinished import speaks_of, subject_of, unfinished_in
from whyso.model.initiative import LOOP_KINDS, TOKEN_CHARS, LoopKind, Loops, OpenLoop
from whyso.model.settings import Settings
from whyso.recall.citations import citation_of, standing
from whyso.reflection.notebook import noted_in, write_note
from whyso.reflection.speaking import Voice
from whyso.reflection.task import Counts, Task

_WEIGHTS: dict[LoopKind, float] = {"plan": 1.0, "promise": 0.9, "question": 0.7, "belief": 0.5}
_HALF_LIFE, _FADED_BELOW = timedelta(days=7), 0.2
_LATELY = timedelta(days=14)
_KEPT = timedelta(days=30)  # for longer than its source counts as recent, so that it is not opened again
_TIME_TO_DO_IT = timedelta(days=2)
_OLD = timedelta(days=180)
_MOST_OPEN = 7
_MESSAGES_READ, _CHARS_READ = 2000, 1000


def run(task: Task) -> None:
    """Open loops for what has come to be unfinished, and close those that the user has spoken of."""
    since = (task.graph.now() - _LATELY).isoformat()
    for ids in task.new("memories", "memories", after_stage="link"):
        task.commit(partial(_open_for_words, task, task.graph.run("loops/said_lately", ids=ids, since=since)))
    if task.arrivals:
        task.commit(partial(_open_and_close, task.space), is_last=True)


def loops_of(graph: Queries, space: str, settings: Settings) -> Loops:
    voice = Voice(graph, space, settings)
    waiting = [loop for loop, _ in _waiting(graph, space, voice)]
    return Loops(open=waiting, spoken=voice.spoken(), quiet_until=voice.gate.quiet_until, muted=voice.gate.muted)


def raise_one(graph: Graph, space: str, settings: Settings) -> OpenLoop | None:
    """It counts as asked from now on, whether or not the agent finds a moment for it."""

    def heaviest(queries: Queries, is_taken: bool) -> OpenLoop | None:
        voice = Voice(queries, space, settings)
        if not voice.gate.is_open or not (waiting := _waiting(queries, space, voice)):
            return None
        if is_taken:
            voice.speak(waiting[0][1], "brief")
        return waiting[0][0]

    # Most briefs have none, and need no lock.
    return heaviest(graph, False) and graph.write(space, partial(heaviest, is_taken=True))


def _waiting(graph: Queries, space: str, voice: Voice) -> list[tuple[OpenLoop, Row]]:
    now, loops, notes = graph.now(), [], noted_in(graph, space, LOOP_KINDS)
    asked = [
        subject_of(n["text"]) for n in notes if n["shared_at"] and now - datetime.fromisoformat(n["shared_at"]) < _KEPT
    ]
    notes = [note for note in notes if not note["shared_at"] and not note["is_answered"]]
    notes = [note for note in notes if not any(speaks_of(subject_of(note["text"]), other) for other in asked)]
    answered = _answered(graph, space, notes)  # perhaps since the job last ran
    sources = {each.id: each for each in standing(graph, space, {s for note in notes for s in note["sources"]})}
    for note in (each for each in notes if each["id"] not in answered and each["sources"]):
        age, source = now - datetime.fromisoformat(note["at"]), sources.get(note["sources"][0])
        if age < timedelta(0) or not source or source.is_partly_forgotten:
            continue
        weight = _WEIGHTS[note["kind"]] * voice.gate.liking(note["kind"]) * 0.5 ** (age / _HALF_LIFE)
        if weight >= _FADED_BELOW and source.status in ("active", "archived"):
            named = {"token": note["id"][:TOKEN_CHARS], "kind": note["kind"], "text": note["text"]}
            loops.append((OpenLoop(source=citation_of(source), weight=round(weight, 2), **named), note))
    return sorted(loops, key=lambda pair: -pair[0].weight)[:_MOST_OPEN]


def _answered(graph: Queries, space: str, notes: Sequence[Row]) -> set[str]:
    """The user has spoken of it, or has replied to an agent that asked about it."""
    if not notes:
        return set()
    since = {note["id"]: datetime.fromisoformat(note["since"]) for note in notes}
    bounds = {"since": min(since.values()).isoformat(), "most": _MESSAGES_READ, "chars": _CHARS_READ}
    said = [
        (row["id"], datetime.fromisoformat(row["at"]), {*row["terms"].split()}, {*(row["asked"] or "").split()})
        for row in graph.run("loops/said_since", space=space, **bounds)
    ]

    def is_answered(note: Row) -> bool:
        subject = subject_of(note["text"])
        later = (each[2:] for each in said if each[1] >= since[note["id"]] and each[0] not in note["walk"])
        return any(speaks_of(subject, own) or (note["shared_at"] and speaks_of(subject, asked)) for own, asked in later)

    return {note["id"] for note in notes if is_answered(note)}


def _open_for_words(task: Task, said: list[Row], transaction: Transaction) -> Counts:
    found = [(row, *first) for row in said if (first := next(unfinished_in(row["text"]), None))]
    opened = 0
    for row, kind, sentence in found:
        at = datetime.fromisoformat(row["at"])
        dated = date_of_a_plan(sentence, at.astimezone(task.settings.zone))
        opened += _open(
            transaction, task.space, kind, sentence, row["id"], at, dated.end if dated else at + _TIME_TO_DO_IT
        )
    return {"loops_opened": opened}


def _open_and_close(space: str, transaction: Transaction) -> Counts:
    now, notes = transaction.now(), noted_in(transaction, space, LOOP_KINDS)
    asked = {"space": space, "kinds": LOOP_KINDS, "now": now.isoformat(), "most": _MOST_OPEN}
    rows = transaction.run("loops/passed_plans", since=(now - _LATELY).isoformat(), **asked)
    recent = [note for note in notes if now - datetime.fromisoformat(note["at"]) < _KEPT]
    if not any(note["kind"] == "belief" for note in recent):  # years of imported chats must not become a quiz
        rows += transaction.run("loops/old_beliefs", before=(now - _OLD).isoformat(), **asked)
    opened = 0
    for each in standing(transaction, space, [row["id"] for row in rows]):
        if (fact := each.belief) and not fact.superseded_by:
            if fact.due and fact.valid_to:
                opened += _open(transaction, space, "plan", each.text, each.id, fact.due, fact.valid_to)
            elif not fact.valid_to:
                opened += _open(transaction, space, "belief", each.text, each.id, now, now)
    notes = noted_in(transaction, space, LOOP_KINDS) if opened else notes
    unanswered = [n for n in notes if not n["is_answered"] and now - datetime.fromisoformat(n["at"]) < _KEPT]
    answered = _answered(transaction, space, unanswered)
    transaction.run("loops/close", ids=list(answered))
    return {"loops_opened": opened, "loops_closed": len(answered)}


def _open(
    transaction: Transaction, space: str, kind: LoopKind, text: str, source: str, since: datetime, ripe: datetime
) -> bool:
    """Words from `since` on can close it, and it is not raised before it is `ripe`."""
    fields = {"kind": kind, "text": text, "since": since.isoformat()}
    return write_note(transaction, space, fields, Grounds([source], [source]), _KEPT, ripe)
