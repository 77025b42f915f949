"""Join a later message to the earlier one that it outdates, so that recalling the old brings the new."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, partial

from whyso.graph.connection import Transaction
from whyso.graph.edges import add_associations
from whyso.graph.lucene import any_term
from whyso.language.updates import Point, outdates, points_in
from whyso.reflection.task import Counts, Task
from whyso.rules import tiers
from whyso.rules.tiers import Association

_SEARCH_TERMS = 24
_SCANNED = 60
_COMPARED = 12
_CERTAIN = 2.0  # its fact superseded the other's


@dataclass(frozen=True)
class _Message:
    id: str
    text: str
    role: str
    speaker: str | None
    session_id: str
    position: str
    at: int | None
    supersedes: list[str]
    superseded_by: list[str]
    contested_by: list[str]
    standings: list[str]  # of the facts drawn from it

    @cached_property
    def points(self) -> list[Point]:
        return points_in(self.text)

    def follows(self, other: "_Message") -> bool:
        if self.at is not None and other.at is not None and self.at != other.at:
            return self.at > other.at
        # The sections of a document stand side by side.
        return self.session_id == other.session_id and self.position > other.position and self.role != "document"

    def may_outdate(self, other: "_Message") -> bool:
        """People update their own words, and documents; a document does not update a person."""
        has_the_right = other.role == "document" or (self.role, self.speaker) == (other.role, other.speaker)
        is_ruled_on = other.id in self.contested_by or "permanent" in other.standings
        return has_the_right and self.follows(other) and not is_ruled_on


def run(task: Task) -> None:
    for ids in task.new("memories", "memories", after_stage="extract"):
        task.commit(partial(_link, task, _updates(task, _load(task, ids))))


def _link(task: Task, edges: list[Association], transaction: Transaction) -> Counts:
    return {"update_links": add_associations(transaction, task.space, edges)}


def _load(task: Task, ids: list[str]) -> dict[str, _Message]:
    return {row["id"]: _Message(**row) for row in task.graph.run("reflect/messages", ids=ids)[0]["messages"]}


def _updates(task: Task, new: dict[str, _Message]) -> list[Association]:
    """In both directions, since an old conversation may be imported after a newer one."""
    searches = [{"id": m.id, "terms": any_term(task.space, terms)} for m in new.values() if (terms := _topic(m))]
    rows = task.graph.run("reflect/same_topic", searches=searches, scan=_SCANNED, limit=_COMPARED)
    messages = new | _load(task, list({other for row in rows for other in row["others"]} - new.keys()))
    likelihoods: dict[str, dict[str, float]] = defaultdict(dict)
    for own, other in ((new[row["id"]], messages.get(other)) for row in rows for other in row["others"]):
        for later, earlier in ((own, other), (other, own)) if other else ():
            are_facts = bool(later.standings and earlier.standings)  # then a mere difference is for `contest`
            if later.may_outdate(earlier) and (likelihood := outdates(later.points, earlier.points, are_facts)):
                likelihoods[later.id][earlier.id] = likelihood
    for own in new.values():
        likelihoods[own.id] |= dict.fromkeys(own.supersedes, _CERTAIN)
        for successor in own.superseded_by:
            likelihoods[successor][own.id] = _CERTAIN
    return [
        edge
        for later, earlier in sorted(likelihoods.items())
        for edge in tiers.associate(later, sorted(earlier, key=lambda old: (-earlier[old], old)), "update")
    ]


def _topic(message: _Message) -> list[str]:
    """The words around its quantities and changes first."""
    counts = Counter[str]()
    for point in message.points:
        counts.update(dict.fromkeys(point.topic, 5 if point.kind or point.signals_change else 1))
    return sorted(counts, key=lambda term: (-counts[term], -len(term), term))[:_SEARCH_TERMS]
