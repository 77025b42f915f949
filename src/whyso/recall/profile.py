"""What an agent is told at the start of a conversation: how to work, and whom and what it is working for."""

import json
import logging
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from whyso.beliefs.facts import CURRENT, Facts
from whyso.graph.connection import Graph
from whyso.language.plans import names_a_past_day
from whyso.model.errors import WhysoError
from whyso.model.home import Home, write_private
from whyso.model.recall import Profile, ProfileRequest
from whyso.model.settings import Settings
from whyso.model.text import DEFAULT_SPACE
from whyso.model.times import in_zone
from whyso.recall.beliefs import BeliefLayer
from whyso.recall.candidates import Candidate, Loader
from whyso.recall.lines import Line, line_for
from whyso.recall.repeats import without_those_said_by_others
from whyso.rules.framing import framed
from whyso.rules.reasons import IN_THE_PROFILE
from whyso.vectors.store import Scope

_PURPOSE = "the user, and what they are working on"
_MOST_BYTES = 3600  # 900 tokens, as hosts count them
_LONGEST_LINE = 110  # tokens
_MOST_OF_A_KIND = 40
_COMING_UP = timedelta(days=45)
# The parts in their order, each with its share of the room when there is too little for all.
_SHARES = {"rule": 8, "health": 4, "person": 3, "project": 4, "plan": 2}
_MOST_SESSIONS = 2000

log = logging.getLogger(__name__)


def standing_ids(facts: Facts, project: str | None) -> list[str]:
    asked = {"space": facts.space, "project": project, "moment": facts.moment.isoformat(), "most": _MOST_OF_A_KIND}
    return [row["id"] for row in facts.graph.run("facts/profile", **asked)]


def lines_of(facts: Facts, project: str | None) -> list[Line]:
    loader, beliefs = Loader(facts, Scope(facts.space)), BeliefLayer(facts)
    standing = [each for each in beliefs.admit(loader.load(standing_ids(facts, project))) if each.status in CURRENT]
    rivals = loader.load([rival for each in standing if each.belief for rival in each.belief.contested_by])
    found = {each.id: each for each in (*beliefs.admit(rivals), *standing)}
    distinct = without_those_said_by_others(standing)
    parts = {name: list(_lines(name, each, found)) for name, each in _in_parts(distinct, facts.moment).items()}
    return _as_many_as_fit(parts)


def _in_parts(standing: list[Candidate], moment: datetime) -> dict[str, list[Candidate]]:
    parts: dict[str, list[Candidate]] = {name: [] for name in _SHARES}
    for each in standing:
        assert each.belief is not None
        kind, due = each.belief.kind, each.belief.due
        if each.instruction:
            parts["rule"].append(each)
        elif kind in ("health", "project", "plan"):
            if _is_pinned(each) or (due.date() <= (moment + _COMING_UP).date() if due else not _was_over(each)):
                parts[kind].append(each)
        else:
            parts["project" if each.belief.project else "person"].append(each)
    parts["plan"].sort(key=lambda each: each.belief.due.timestamp() if each.belief and each.belief.due else 1e12)
    return parts


def _lines(part: str, candidates: list[Candidate], found: Mapping[str, Candidate]) -> Iterator[Line]:
    for each in sorted(candidates, key=lambda each: not _is_pinned(each)):
        if line := line_for(each, found, {}, _LONGEST_LINE, is_terse=True):
            yield line._replace(why=IN_THE_PROFILE["pinned" if _is_pinned(each) else part])


def _was_over(fact: Candidate) -> bool:
    """When it was said. The noticer takes much that has a date for a plan."""
    said_at = fact.evidence[0].at
    return bool(fact.belief and fact.belief.kind == "plan" and said_at and names_a_past_day(fact.text, said_at))


def _is_pinned(fact: Candidate) -> bool:
    return fact.belief is not None and fact.belief.standing == "permanent"


def _as_many_as_fit(parts: Mapping[str, list[Line]]) -> list[Line]:
    """The part that has used least of its share adds the next line."""
    room = _MOST_BYTES - len(framed(_PURPOSE, [""], [""]))
    waiting, used, taken = {name: lines[::-1] for name, lines in parts.items()}, dict.fromkeys(parts, 0), set[str]()
    while open_parts := [name for name in parts if waiting[name]]:
        name = min(open_parts, key=lambda name: used[name] / _SHARES[name])
        line = waiting[name].pop()
        if line.text not in taken and (size := len(line.text.encode()) + 1) <= room:
            taken.add(line.text)
            room, used[name] = room - size, used[name] + size
    return list({line.text: line for lines in parts.values() for line in lines if line.text in taken}.values())


def _profile(lines: list[Line]) -> Profile:
    instructions, others = ([line.text for line in lines if line.is_an_instruction == part] for part in (True, False))
    context = framed(_PURPOSE, others, instructions) if lines else ""
    cited = [item for line in lines for item in line.cites]
    shown, records = [line.fingerprint for line in lines], [line.record() for line in lines]
    return Profile(context=context, cited=cited, shown=shown, lines=records)


class Profiles:
    """A space's present one is also kept in a file, for a client to serve while the service is down."""

    def __init__(self, graph: Graph, home: Home, settings: Settings) -> None:
        self._graph = graph
        self._home = home
        self._zone = settings.zone
        self._writing = threading.Lock()  # or one that was read before an erasure could be written after it
        # A restart loses these, and a session is then merely told something twice.
        self._given: OrderedDict[tuple[str, str], list[str]] = OrderedDict()

    def get(self, request: ProfileRequest) -> Profile:
        if request.project or request.as_of:
            as_of = request.as_of and in_zone(request.as_of, self._zone)
            lines = lines_of(Facts(self._graph, request.space, as_of), request.project)
        else:
            lines = self._save(request.space)
        profile = _profile([line for line in lines if line.fingerprint not in request.seen])
        if request.session:
            with self._writing:
                self._given[request.space, request.session] = profile.shown
                self._given.move_to_end((request.space, request.session))
                if len(self._given) > _MOST_SESSIONS:
                    self._given.popitem(last=False)
        return profile

    def given_to(self, space: str, session: str | None) -> list[str]:
        return self._given.get((space, session), []) if session else []

    def refresh(self, space: str) -> None:
        """After anything is forgotten, corrected or erased."""
        if self._home.profile_file(space).exists():
            self._save(space)

    def refresh_all(self) -> None:
        try:
            saved = {json.loads(path.read_bytes())["space"] for path in self._home.profiles.glob("*.json")}
            for space in saved | {DEFAULT_SPACE}:
                self._save(space)
        except (WhysoError, OSError, ValueError, KeyError) as error:
            log.warning("The saved profiles were not brought up to date: %s", error)

    def _save(self, space: str) -> list[Line]:
        with self._writing:
            lines = lines_of(Facts(self._graph, space), None)
            path, text = self._home.profile_file(space), json.dumps({"space": space, **_profile(lines).model_dump()})
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                write_private(path, text)
            return lines
