"""The faults. Each is done to a running data folder, and ends without tidying up after itself."""

import os
import random
import shutil
import socket
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import cycle
from time import sleep
from unittest.mock import patch

import psutil

from bench.faults.checks import processes_of
from bench.faults.traffic import SPACES, Traffic
from bench.faults.waiting import await_, require
from whyso import Client, UnavailableError
from whyso.graph.connection import Graph
from whyso.model.home import Home
from whyso.runtime.launcher import stop_service
from whyso.runtime.neo4j_server import neo4j_password_file
from whyso.runtime.service_record import ready_service

_VICTIMS = ("the service", "Neo4j", "both")
_SCHEMA = "SHOW INDEXES YIELD name, owningConstraint WHERE name STARTS WITH 'whyso' RETURN name, owningConstraint"


class Faults:
    def __init__(self, home: Home, traffic: Traffic, seed: int) -> None:
        self.kills: Counter[tuple[str, str]] = Counter()  # by the moment, and the victim
        self.hangs = 0
        self._freezes = cycle((15, 1, 120))  # seconds
        self._home = home
        self._traffic = traffic
        self._chance = random.Random(seed)
        self._owner = Client(SPACES[0], home=home.path, owner=True)

    def work(self) -> None:
        """No fault: it gives the next one something to damage."""
        self._owner.status()
        with self._traffic.flowing():
            self._traffic.await_writes(50)

    def first_start(self) -> None:
        with self._traffic.flowing():
            await_(lambda: processes_of(self._home)[1], "Neo4j was launched")
            self._kill("the first start", within=10)

    def kill(self, victims: tuple[str, ...] = _VICTIMS) -> None:
        with self._traffic.flowing():
            self._traffic.await_writes()
            self._kill("work", within=1, victims=victims)

    def kill_in_recovery(self) -> None:
        with self._traffic.flowing():
            self._traffic.await_writes()
            self._kill("work", within=1)
            for _ in range(self._chance.randint(1, 3)):
                await_(lambda: all(processes_of(self._home)), "both were started again")
                self._kill("recovery", within=8)

    def kill_in_migration(self) -> None:
        """The store is put back to before its first migration, with all its data."""
        with closing(self._graph()) as graph:
            schema = graph.run_statement(_SCHEMA)
            for index in (each for each in schema if not each["owningConstraint"] and each["name"] != "whyso_terms"):
                graph.run_statement(f"DROP INDEX {index['name']}")
            graph.run_statement("MATCH (store:WhysoStore) SET store.format = 0")
        stop_service(self._home)
        (console := self._home.logs / "neo4j.log").unlink()
        with self._traffic.flowing():
            await_(lambda: console.exists() and "Started." in console.read_text(), "Neo4j started")
            self._kill("migration", within=2.5)
        await_(lambda: self._owner.status().pending is not None, "it came back")
        with closing(self._graph()) as graph:
            require(len(graph.run_statement(_SCHEMA)) == len(schema), "The migration was not finished.")

    def kill_in_compaction(self) -> None:
        environment = os.environ | {"WHYSO_HOME": str(self._home.path)}
        command = [sys.executable, "-m", "whyso", "compact"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            await_((self._home.path / "compacting").exists, "compaction began")
            with self._traffic.flowing():
                self._kill("compaction", within=35)

    def freeze_neo4j(self) -> None:
        """Briefly; past the driver's patience; or until whyso gives up on it, and starts another."""
        with self._traffic.flowing():
            self._traffic.await_writes()
            [server] = processes_of(self._home)[1]
            server.suspend()
            problems = self._owner.status().problems
            require(any(each.part == "neo4j" for each in problems), "A frozen Neo4j was said to be well.")
            with suppress(psutil.TimeoutExpired):
                server.wait(next(self._freezes))
            with suppress(psutil.NoSuchProcess):
                server.resume()
            self._traffic.await_writes()
        self.hangs += 1

    def freeze_everything(self) -> None:
        """As when a laptop sleeps, but with a clock that runs on, so that every deadline has passed on waking."""
        with self._traffic.flowing():
            self._traffic.await_writes()
            frozen = [each for kind in processes_of(self._home) for each in kind]
            for process in frozen:
                process.suspend()
            sleep(self._chance.uniform(1, 20))
            for process in frozen:
                process.resume()
            self._traffic.await_writes()
        self.hangs += 1

    def remove_vectors(self) -> None:
        with self._traffic.flowing():
            sleep(1)
            shutil.rmtree(self._home.vectors, ignore_errors=True)  # it is being written to
            sleep(2)

    def corrupt_vectors(self) -> None:
        stop_service(self._home)
        files = sorted(path for path in self._home.vectors.rglob("*") if path.is_file())
        for path in self._chance.sample(files, max(len(files) // self._chance.choice((1, 3, 10)), 1)):
            with path.open("r+b") as file:
                if self._chance.random() < 0.3:
                    file.truncate(path.stat().st_size // 2)
                else:
                    file.write(self._chance.randbytes(min(path.stat().st_size, 65_536)))

    def stall_the_model(self) -> None:
        """It accepts connections and never answers. Writes and recalls must go on."""
        stop_service(self._home)
        with socket.create_server(("127.0.0.1", 0)) as silent:
            model = {
                "WHYSO_LLM_BASE_URL": f"http://127.0.0.1:{silent.getsockname()[1]}/v1",
                "WHYSO_LLM_MODEL": "stalled",
            }
            with patch.dict(os.environ, model, WHYSO_LLM_TIMEOUT_SECONDS="2", WHYSO_LLM_BATCH_SECONDS="0"):
                self._owner.status()
                refused = self._traffic.outcomes["refused"]
                with self._traffic.flowing():
                    await_(lambda: "timed out" in str(self._owner.status().problems), "the stall was reported")
                require(self._traffic.outcomes["refused"] == refused, "A stalled model held up requests.")
            stop_service(self._home)

    def fill_the_disk(self) -> None:
        """Only for a data folder that is alone on a small file system."""
        ballast = self._home.path / "ballast"
        with self._traffic.flowing():
            self._traffic.await_writes()
            with suppress(OSError), ballast.open("wb", buffering=0) as file:  # until no byte is left
                while file.write(bytes(1 << 20)):
                    continue
            sleep(6)
            try:
                self._traffic.write(self._owner)
                cause = "It was acknowledged."
            except UnavailableError as error:
                cause = str(error)
            require("disk" in cause, f"A write to a full disk did not name the cause. {cause}")
            ballast.unlink()
            sleep(1)

    def kill_twice_and_fill_the_disk(self) -> None:
        """As one fault, since a new Neo4j takes long to plan the queries of a check."""
        with self._traffic.flowing():
            await_(lambda: processes_of(self._home)[1], "Neo4j was launched")
            self._kill("the first start", within=3, victims=("both",))
        self.fill_the_disk()
        self.kill(("Neo4j",))

    def _graph(self) -> Graph:
        password = neo4j_password_file(self._home).read_text().strip()
        return Graph(self._owner.status().neo4j.bolt_url, "neo4j", password, "neo4j")

    def _kill(self, moment: str, within: float, victims: tuple[str, ...] = _VICTIMS) -> None:
        """Only processes that name this scratch folder."""
        sleep(self._chance.uniform(0, within))
        victim, (services, servers) = self._chance.choice(victims), processes_of(self._home)
        if moment != "recovery" and ready_service(self._home):
            moment = "work"  # if it was meant for another moment, it came too late
        doomed = services * (victim != "Neo4j") + servers * (victim != "the service")
        for process in doomed:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.kills[moment, victim] += bool(doomed)
        psutil.wait_procs(doomed, timeout=2)


Scenario = Callable[[Faults], None]
