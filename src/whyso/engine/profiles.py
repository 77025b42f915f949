"""Each profile is also kept in a file, for a client to serve while the service is down."""

import json
import logging
import threading
from collections.abc import Collection

from whyso.graph.connection import Graph
from whyso.model.errors import WhysoError
from whyso.model.home import Home, write_private
from whyso.model.recall import Profile
from whyso.model.text import DEFAULT_SPACE
from whyso.recall.profile import profile_of

log = logging.getLogger(__name__)


class Profiles:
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
