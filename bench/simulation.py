"""The real engine and stores in this process, on a clock that the caller moves."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from whyso.engine.wiring import Engine, open_engine
from whyso.model.facts import Fact, RememberRequest
from whyso.model.home import Home
from whyso.model.memories import AddRequest
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.reflection import JobName, JobRun, ReflectRequest
from whyso.model.settings import Settings, load_settings
from whyso.service.routes import beliefs, memory

START = datetime(2026, 1, 5, 9, tzinfo=UTC)


class Clock:
    def __init__(self) -> None:
        self.now = START

    def __call__(self) -> datetime:
        self.now += timedelta(milliseconds=1)
        return self.now


class Simulation:
    def __init__(self, engine: Engine, clock: Clock) -> None:
        self.engine = engine
        self.clock = clock

    def wait(self, days: float = 1) -> None:
        self.engine.ledger.flush()
        self.clock.now += timedelta(days=days)

    def add(self, messages: list[dict[str, Any]], space: str = "default") -> list[str]:
        request = AddRequest.model_validate({"space": space, "messages": messages, "wait": True})
        return memory.add_memories(request, self.engine).ids

    def remember(self, text: str, space: str = "default", wait: bool = True) -> Fact:
        return beliefs.remember(RememberRequest(space=space, text=text, wait=wait), self.engine, "owner").fact

    def recall(self, query: str, **fields: Any) -> Recalled:
        return self.engine.recall(RecallRequest(query=query, **fields))

    def reflect(self, *jobs: JobName, **fields: Any) -> dict[JobName, JobRun]:
        return {run.name: run for run in self.engine.reflection.run(ReflectRequest(jobs=list(jobs), **fields)).jobs}

    def cypher(self, statement: str, **parameters: Any) -> list[dict[str, Any]]:
        return self.engine.graph.run_statement(statement, parameters)


@contextmanager
def simulation(folder: Path, **settings: Any) -> Iterator[Simulation]:
    home, clock = Home.locate(folder), Clock()
    home.create()
    usual = dict(load_settings(home)) | {"timezone": "UTC", "reflection_in_service": False, "backups_kept": 0}
    with open_engine(home, Settings.model_validate(usual | settings), clock) as engine:
        yield Simulation(engine, clock)
