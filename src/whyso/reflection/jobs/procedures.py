"""A task that has twice been done in like steps, and ended well, becomes a procedure."""

import json
import re
import textwrap
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, partial
from itertools import takewhile

import numpy as np

from whyso.graph.connection import Queries, Row, Transaction
from whyso.hosts.steps import only_looks
from whyso.ingest.capture import Incoming
from whyso.ingest.derived import Grounds
from whyso.language.replies import corrects
from whyso.model.learning import Procedure, Procedures
from whyso.model.memories import Message
from whyso.model.text import checked
from whyso.reflection.task import Counts, Task
from whyso.rules.learning import trust_in

_MOST_READ, _CHARS_READ = 300, 1000
_LIKE_PROMPTS, _LIKE_STEPS = 1.4, 0.6  # the former in relevant cosines
_LONGEST_TITLE, _LONGEST_STEP, _MOST_STEPS = 100, 200, 12
_WENT_WRONG = re.compile(
    r"(?i)\b(?:did(?:n['’]?t| not)|does(?:n['’]?t| not)|not) work|\bstill (?:broken|fail\w*|not)"
    r"|\b(?:you|that|it) broke|\b(?:that|it) failed|\b(?:undo|revert) (?:that|it)"
)


@dataclass
class _Done:
    """One time that a task was done."""

    row: Row
    vector: np.ndarray

    @cached_property
    def steps(self) -> list[str]:
        """Without those that only look around, which differ each time."""
        given = (" ".join(str(each).split())[:_LONGEST_STEP] for each in json.loads(self.row["metadata"])["steps"])
        return [step for step in given if step and not only_looks(step)]

    @cached_property
    def shapes(self) -> list[str]:
        """The tool, and the first words of what it ran, without their numbers."""
        return [" ".join(_without_numbers(re.sub(r"\bcd \S+ && ", "", step)).split()[:3]) for step in self.steps]

    @cached_property
    def ended_well(self) -> bool:
        follow_up = self.row["follow_up"] or ""
        is_faulted = corrects(follow_up) or _WENT_WRONG.search(follow_up[:200])
        return json.loads(self.row["metadata"]).get("ended_well", True) is not False and not is_faulted

    def is_like(self, other: "_Done", least_cosine: float) -> bool:
        """A run that failed may have stopped early, so it is compared with as many steps as it took."""
        if self.row["project"] != other.row["project"] or self.vector @ other.vector < least_cosine:
            return False
        theirs = other.shapes if self.ended_well else other.shapes[: len(self.shapes)]
        return SequenceMatcher(None, self.shapes, theirs, autojunk=False).ratio() >= _LIKE_STEPS


def procedures_of(graph: Queries, space: str) -> Procedures:
    rows = (row["procedure"] for row in graph.run("procedures/all", space=space))
    return Procedures(procedures=[Procedure(**row, trust=trust_in(row["successes"], row["failures"])) for row in rows])


def run(task: Task) -> None:
    if task.cursors.get("arrivals") == task.arrivals:
        return
    rows = task.graph.run("procedures/tasks", space=task.space, limit=_MOST_READ, chars=_CHARS_READ)
    if not rows:
        return
    vectors = task.index.store.vectors_of([row["prompt_id"] for row in rows if row["prompt_id"]])
    done = [_Done(row, np.array(vectors[row["prompt_id"]])) for row in rows if row["prompt_id"] in vectors]
    task.cursors["arrivals"] = task.arrivals if len(done) == len(rows) else 0  # the rest have yet to be indexed
    kinds = _kinds([each for each in done if each.steps], _LIKE_PROMPTS * task.settings.embedder_relevant_cosine)
    task.commit(partial(_keep, task, kinds), is_last=True)


def _kinds(done: list[_Done], least_cosine: float) -> list[list[_Done]]:
    """Each is led by a run that ended well, and that has a procedure if any has."""
    kinds: list[list[_Done]] = []
    for each in sorted(done, key=lambda each: (not each.row["procedure"], not each.ended_well)):
        if kind := next((kind for kind in kinds if each.is_like(kind[0], least_cosine)), None):
            kind.append(each)
        elif each.ended_well or each.row["procedure"]:
            kinds.append([each])
    return kinds


def _keep(task: Task, kinds: list[list[_Done]], transaction: Transaction) -> Counts:
    counts = {"procedures": 0, "trust_changed": 0}
    for kind in kinds:
        well = list({each.row["session"]: each for each in kind if each.ended_well}.values())
        procedure = kind[0].row["procedure"]
        if not procedure and len(well) > 1 and (procedure := _store(task, transaction, *well[:2])):
            counts["procedures"] += 1
        if procedure:
            tally = {"successes": len(well), "failures": sum(not each.ended_well for each in kind)}
            prompts = [each.row["prompt_id"] for each in kind]
            is_changed = transaction.run("procedures/count", id=procedure, prompts=prompts, **tally)
            counts["trust_changed"] += bool(is_changed and kind[0].row["procedure"])
    return counts


def _store(task: Task, transaction: Transaction, first: _Done, second: _Done) -> str | None:
    """None if the two share no whole step, or if it or a ground of it has been erased."""
    blocks = SequenceMatcher(None, first.shapes, second.shapes, autojunk=False).get_matching_blocks()
    pairs = [(first.steps[one + n], second.steps[other + n]) for one, other, size in blocks for n in range(size)]
    steps = [_shared(*pair) for pair in pairs[-_MOST_STEPS:]]
    if set(steps).isdisjoint(second.steps):
        return None
    title = textwrap.shorten(min(first.row["prompt"], second.row["prompt"], key=len), _LONGEST_TITLE, placeholder="…")
    text = "\n".join([title, *(f"{number}. {step}" for number, step in enumerate(steps, 1))])
    place = {"id": first.row["id"], "source": "procedure", "session": first.row["id"], "project": first.row["project"]}
    said = {"text": text, "role": "assistant", "speaker": "whyso", "at": second.row["at"]}
    message = checked(Message, place | said | {"metadata": {"outcome": "success"}})
    fields = {"entry_type": "procedure", "successes": 0, "failures": 0, "small_talk": False, "worth_reading": False}
    ids = [each.row[key] for each in (first, second) for key in ("prompt_id", "id")]
    grounds = Grounds(shown=set(ids), cited=ids)
    if not grounds.stand(transaction, task.space):
        return None
    incoming = Incoming(message, title="procedure", is_derived=True, properties=fields)
    if procedure := task.capture.store_in(transaction, task.space, incoming, ["embed"]):
        grounds.carry(transaction, procedure)
    return procedure


def _shared(earlier: str, later: str) -> str:
    """The later step, as far as the earlier was the same. One run's `--force` must not become the usual way."""
    pairs = zip(_without_numbers(earlier).split(), _without_numbers(later).split(), strict=False)
    same = list(takewhile(lambda pair: pair[0] == pair[1], pairs))
    return later if len(same) == len(words := later.split()) else " ".join([*words[: len(same)], "…"])


def _without_numbers(step: str) -> str:
    return re.sub(r"\d+", "0", step)
