"""The real engine and stores in this process, on a clock that the caller moves."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from whyso.engine import Engine
from whyso.engine.parts import Parts, open_parts
from whyso.model.facts import Fact, RememberRequest
from whyso.model.home import Home
from whyso.model.memories import AddRequest
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.reflection import JobName, JobRun, ReflectRequest
from whyso.model.settings import Settings, load_settings
from whyso.model.tokens import OWNER
from whyso.runtime.neo4j_server import launching_neo4j

START = datetime(2026, 1, 5, 9, tzinfo=UTC)


class Clock:
    def __init__(self) -> None:
        self.now = START

    def __call__(self) -> datetime:
        self.now += timedelta(milliseconds=1)
        return self.now


class Simulation:
    def __init__(self, parts: Parts, clock: Clock) -> None:
        self.parts = parts
        self.engine = Engine(parts, OWNER)
        self.clock = clock

    def wait(self, days: float = 1) -> None:
        self.parts.ledger.flush()
        self.clock.now += timedelta(days=days)

    def add(self, messages: list[dict[str, Any]], space: str = "default") -> list[str]:
        request = AddRequest.model_validate({"space": space, "messages": messages, "wait": True})
        return self.engine.add(request).ids

    def remember(self, text: str, space: str = "default", wait: bool = True) -> Fact:
        return self.engine.remember(RememberRequest(space=space, text=text, wait=wait)).fact

    def recall(self, query: str, **fields: Any) -> Recalled:
        return self.engine.recall(RecallRequest(query=query, **fields))

    def reflect(self, *jobs: JobName, **fields: Any) -> dict[JobName, JobRun]:
        return {run.name: run for run in self.engine.reflect(ReflectRequest(jobs=list(jobs), **fields)).jobs}

    def cypher(self, statement: str, **parameters: Any) -> list[dict[str, Any]]:
        return self.parts.graph.run_statement(statement, parameters)


@contextmanager
def simulation(folder: Path, **settings: Any) -> Iterator[Simulation]:
    home, clock = Home.locate(folder), Clock()
    home.create()
    usual = dict(load_settings(home)) | {"timezone": "UTC", "reflection_in_service": False, "backups_kept": 0}
    chosen = Settings.model_validate(usual | settings)
    with launching_neo4j(home, chosen) as neo4j, open_parts(home, chosen, neo4j, clock) as parts:
        yield Simulation(parts, clock)
