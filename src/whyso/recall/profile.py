"""A short profile of the user's established facts, for the start of a conversation."""

import json
import logging
import threading
from collections.abc import Collection

from whyso.beliefs.claims import THE_USER, entity_id_of
from whyso.beliefs.facts import Facts
from whyso.graph.connection import Graph
from whyso.model.errors import WhysoError
from whyso.model.home import Home, write_private
from whyso.model.recall import Profile
from whyso.model.text import DEFAULT_SPACE
from whyso.recall.beliefs import BeliefLayer
from whyso.recall.candidates import Loader
from whyso.recall.context import ContextBlock
from whyso.vectors.store import Scope

_MOST_FACTS = 15
_BUDGET = 450

log = logging.getLogger(__name__)


def profile_of(graph: Graph, space: str, seen: Collection[str] = ()) -> Profile:
    rows = graph.run("facts/profile", entity=entity_id_of(space, THE_USER), limit=_MOST_FACTS)
    beliefs = Facts(graph, space)
    loaded = Loader(beliefs, Scope(space)).load([row["id"] for row in rows])
    facts = {fact.id: fact for fact in BeliefLayer(beliefs).admit(loaded) if fact.status == "active"}
    block = ContextBlock(_BUDGET, {}, facts, seen, "the user's established facts")
    for fact in facts.values():
        block.add_main(fact, room=_BUDGET // 5)
    return Profile(context=block.text(), shown=block.shown)


class Profiles:
    """Each is also kept in a file, for a client to serve while the service is down."""

    def __init__(self, graph: Graph, home: Home) -> None:
        self._graph = graph
        self._home = home
        self._writing = threading.Lock()  # or one that was read before an erasure could be written after it

    def get(self, space: str, seen: Collection[str]) -> Profile:
        whole = self._save(space)
        return profile_of(self._graph, space, seen) if set(whole.shown) & set(seen) else whole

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

    def _save(self, space: str) -> Profile:
        with self._writing:
            profile = profile_of(self._graph, space)
            path, text = self._home.profile_file(space), json.dumps({"space": space, **profile.model_dump()})
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                write_private(path, text)
            return profile
