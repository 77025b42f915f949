"""Reading facts on both timelines: what was true at one moment, as it was believed at another."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from pydantic import BaseModel

from whyso.graph.connection import Queries, Row
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.model.facts import Authority, Evidence, Fact, FactKind, Standing, Status

CURRENT: tuple[Status, ...] = ("active", "contested")
BELIEVED: tuple[Status, ...] = (*CURRENT, "archived")
_LINKS_BEFORE_LOADING_SLOTS = 2
_CANDIDATES_LISTED = 10


class State(BaseModel, frozen=True):
    slot: str
    status: Status
    standing: Standing
    trust: float
    authority: Authority
    witnesses: int
    valid_from: datetime | None
    valid_to: datetime | None
    claims: list[str]  # the one that gives its wording comes first, and after a rewording, what it rewords
    superseded_by: str | None
    replaces: list[str]
    rivals: list[str]
    kind: FactKind = "other"
    project: str | None = None
    due: datetime | None = None
    withdrawn: bool = False  # its claims now support another fact, or none


def reason_for(old: State | None, new: State) -> str:
    """The code on the step between them."""
    if old is None:
        return "created"
    if new.withdrawn:
        return "withdrawn"
    if new.status != old.status:
        way_back = {"contested": "resolved", "archived": "restored"}.get(old.status, "reinstated")
        return way_back if new.status == "active" else new.status
    if set(new.claims) != set(old.claims):
        return "evidence_added" if set(new.claims) > set(old.claims) else "evidence_removed"
    if new.standing != old.standing:
        return new.standing
    return "trust_changed" if new.trust != old.trust else "revised"


@dataclass(frozen=True)
class View:
    id: str
    short_id: str
    state: State
    recorded_at: str
    retired_at: str | None
    claims: list[Row]  # each with its memory; the first gives the wording

    @property
    def text(self) -> str:
        return str(self.claims[0]["text"])

    @property
    def as_said(self) -> Row:
        """The claim that would give its wording if the owner had not reworded it."""
        return next((claim for claim in self.claims if not claim["rewords"]), self.claims[0])

    @cached_property
    def evidence(self) -> list[Evidence]:
        spans = {(claim["memory"], claim["quote"]): claim for claim in self.claims[::-1] if not claim["overrides"]}
        found = [Evidence(**claim) for claim in [*spans.values()][::-1] or self.claims[:1]]
        return sorted(found, key=lambda evidence: evidence.at.timestamp() if evidence.at else float("-inf"))

    @property
    def sources(self) -> list[str]:
        by_memory = {each.memory: sorted(each.inferred_from or [each.source_id]) for each in self.evidence}
        return [source for sources in by_memory.values() for source in sources]


class Facts:
    """One space's facts, loaded as they are asked for."""

    def __init__(
        self, graph: Queries, space: str, as_of: datetime | None = None, known_at: datetime | None = None
    ) -> None:
        self.graph = graph
        self.space = space
        self._as_of = as_of
        self.moment = as_of or known_at or graph.now()
        self.known_at = known_at.astimezone(UTC).isoformat() if known_at else None
        self._views: dict[str, View | None] = {}

    def load(self, ids: Iterable[str]) -> list[View]:
        """Those that exist at this time. What they replaced, their rivals and all their successors are loaded too."""
        wanted = list(dict.fromkeys(ids))
        self._fetch(wanted)
        fetched = [view for fact in wanted if (view := self._views[fact])]
        self._fetch([other for view in fetched for other in view.state.replaces])
        links = 0
        while fetched:
            linked = [other for view in fetched for other in (view.state.superseded_by, *view.state.rivals) if other]
            if (links := links + 1) == _LINKS_BEFORE_LOADING_SLOTS and linked:  # a long chain, in one query
                slots = list({view.state.slot for view in fetched})
                linked += [row["id"] for row in self.graph.run("facts/in_slots", slots=slots)]
            fetched = self._fetch(linked)
        return [view for fact in wanted if (view := self.get(fact))]

    def get(self, fact: str | None) -> View | None:
        if fact and fact not in self._views:
            self._fetch([fact])
        view = self._views[fact] if fact else None
        if not view or view.state.withdrawn or not view.claims:
            return None
        return None if self._as_of and view.state.valid_from and view.state.valid_from > self._as_of else view

    def status(self, view: View) -> Status:
        if view.state.status == "retracted":
            return "retracted"
        if self._has_ended(view):  # a plan whose day has come was not proved wrong
            return "archived" if view.state.due and not view.state.superseded_by else "superseded"
        if self.rivals(view):
            return "contested"
        # Archiving says nothing of what was true when.
        return "archived" if view.state.status == "archived" and not self._as_of else "active"

    def rivals(self, view: View) -> list[View]:
        others = [] if self._has_ended(view) else map(self.get, view.state.rivals)
        return [rival for rival in others if rival and not self._has_ended(rival)]

    def current(self, view: View) -> View:
        """The end of its line of successors."""
        while self._has_ended(view) and (successor := self.get(view.state.superseded_by)):
            view = successor
        return view

    def record(self, view: View) -> Fact:
        wording, state = view.claims[0], view.state
        return Fact.model_validate(
            vars(state)
            | {key: wording[key] for key in ("text", "predicate", "value")}
            | {"id": view.id, "subject": wording["subject_name"], "status": self.status(view)}
            | {"recorded_at": view.recorded_at, "retired_at": view.retired_at}
            | {"sources": view.sources, "short_id": view.short_id}
            | {"contested_by": [rival.id for rival in self.rivals(view)]}
        )

    def records(self, ids: Iterable[str]) -> list[Fact]:
        return [self.record(view) for view in self.load(ids)]

    def _has_ended(self, view: View) -> bool:
        end = view.state.valid_to
        if view.state.superseded_by is None:
            return end is not None and end <= self.moment
        if end is None or end <= self.moment:
            return True
        # It is still true at an earlier time, or if the change was announced for later; a fast clock is neither.
        successor = None if self._as_of else self.get(view.state.superseded_by)
        if successor is None:
            return False
        is_ruling = any(claim["overrides"] for claim in successor.claims)
        return is_ruling or any(evidence.at and evidence.at >= end for evidence in successor.evidence)

    def _fetch(self, ids: Iterable[str]) -> list[View]:
        if not (new := [fact for fact in dict.fromkeys(ids) if fact not in self._views]):
            return []
        return self.learn(
            new, self.graph.run("facts/views", space=self.space, ids=new, known_at=self.known_at)[0]["views"]
        )

    def learn(self, ids: Iterable[str], rows: Iterable[Row]) -> list[View]:
        """The views that a query gave when it was asked for these ids."""
        views = [
            View(
                r["id"],
                r["short_id"],
                State.model_validate_json(r["state"]),
                r["recorded_at"],
                r["retired_at"],
                r["evidence"],
            )
            for r in rows
        ]
        self._views |= dict.fromkeys(ids) | {view.id: view for view in views}
        return views


def looks_like_id(text: str) -> bool:
    return re.fullmatch(r"\[?[mf]_[0-9a-f]{3,}\]?", text.strip()) is not None


def resolve_id(graph: Queries, space: str, prefix: str) -> str:
    if not looks_like_id(prefix):
        raise InvalidInputError("That is not the id of a fact or a memory.", "Ids look like f_3a9c21 or m_77d0e4.")
    prefix = prefix.strip("[] ")
    found = graph.run("facts/by_prefix", space=space, prefix=prefix, limit=_CANDIDATES_LISTED)
    if not found:
        raise NotFoundError(f"There is no {prefix} in the space {space}.", "`whyso facts` lists the facts.")
    if len(found) > 1:
        candidates = "; ".join(f'{row["short_id"]} "{" ".join(row["opening"].split())}"' for row in found)
        raise InvalidInputError(f"More than one id starts with {prefix}.", f"Choose one: {candidates}.")
    return str(found[0]["id"])
