"""A whyso of any release on a data folder of its own, used only through its command line and HTTP."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

import httpx
import psutil

THIS = Path(sys.executable).with_name("whyso")
FIRST_RELEASE = Path(sys.prefix) / "peers" / "first-release" / "bin" / "whyso"


class Installation:
    def __init__(self, program: Path, home: Path) -> None:
        self.home = home
        self._program = program

    def run(self, *arguments: object, **settings: str) -> Any:
        command = [self._program, *map(str, arguments), "--json"]
        environment = os.environ | {"WHYSO_HOME": str(self.home)} | settings
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"{arguments[0]} failed: {done.stderr}")
        return json.loads(done.stdout)

    def restart(self, **settings: str) -> float:
        """How many seconds `whyso up` takes."""
        self.run("down")
        started = perf_counter()
        self.status = self.run("up", **settings)
        seconds = perf_counter() - started
        headers = {"Authorization": f"Bearer {(self.home / 'tokens' / 'agent').read_text()}"}
        self._http = httpx.Client(base_url=self.status["url"], headers=headers, timeout=120, trust_env=False)
        return seconds

    def import_messages(self, space: str, messages: Sequence[dict[str, Any]]) -> float:
        """Messages a second, until all are searchable."""
        with tempfile.TemporaryDirectory() as scratch:
            transcript = Path(scratch) / "transcript.jsonl"
            transcript.write_text("".join(json.dumps({"source": "chat"} | each) + "\n" for each in messages))
            started = perf_counter()
            imported = self.run("import", transcript, "--space", space, "--tz", "UTC")
        if imported["failed"] or imported["pending"]:
            raise SystemExit(f"{space} was not imported whole: {imported}")
        return len(messages) / (perf_counter() - started)

    def recall_seconds(self, space: str, prompt: str) -> float:
        started = perf_counter()
        reply = self._http.post("/v1/recall", json={"space": space, "query": prompt}).raise_for_status().json()
        if reply["degraded"]:
            raise SystemExit(f"A recall was degraded: {reply['warnings']}")
        return perf_counter() - started

    def megabytes(self) -> float:
        return sum(each.memory_info().rss for each in self._processes()) / 1e6

    def processor_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self._processes())

    def _processes(self) -> list[psutil.Process]:
        return [psutil.Process(pid) for pid in (self.status["pid"], self.status["neo4j"]["pid"])]


@contextmanager
def installed(program: Path) -> Iterator[Installation]:
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(program, Path(scratch))
        try:
            yield installation
        finally:
            installation.run("down")
