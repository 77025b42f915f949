"""Clients that write, spool, recall, undo and reflect without pause, and remember which writes were acknowledged."""

import random
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

from bench.faults.waiting import await_
from whyso import Client, SetupError, UnavailableError
from whyso.integrations.service_link import ServiceLink, messages_of
from whyso.model.home import Home
from whyso.model.reflection import JobName
from whyso.model.settings import load_settings

SPACES = ("kiln", "canoe", "hive")
_CITIES = ("Lisbon", "Porto", "Braga", "Faro")
_THINGS = ("kettle", "ferry", "oboe", "loom", "lantern")
_JOBS: tuple[JobName, ...] = ("learn", "reinforce", "contest", "merge", "update_links", "promote", "reconcile")
_PAUSE = 0.05


class Traffic:
    def __init__(self, home: Home, seed: int) -> None:
        self.acknowledged: dict[str, set[str]] = {space: set() for space in SPACES}  # texts, each of them unique
        self.outcomes: Counter[str] = Counter()
        self._home = home
        self._chance = random.Random(seed)
        self._numbers = count()
        places = {"home": str(home.path), "cache": str(load_settings(home).cache), "python": sys.executable}
        self._link = ServiceLink("faults", places)

    @property
    def written(self) -> int:
        return sum(map(len, self.acknowledged.values()))

    def await_writes(self, memories: int = 15) -> None:
        """So that the fault falls among writes, rather than into a cold start."""
        enough = self.written + memories
        await_(lambda: self.written >= enough, "writes were acknowledged")

    @contextmanager
    def flowing(self) -> Iterator[None]:
        """Any error but an outage ends the run."""
        stop = threading.Event()
        acts = (self.write, self.write, self._recall, self._tend)
        with ThreadPoolExecutor(len(acts)) as pool:
            running = [pool.submit(self._repeat, act, stop) for act in acts]
            try:
                yield
            finally:
                stop.set()
            for each in running:
                each.result()

    def write(self, client: Client) -> None:
        """Half of the messages are sent twice, as by a client that has lost the answer."""
        chance, number = self._chance, next(self._numbers)
        if number % 5 == 0:
            client.remember(text := f"The {chance.choice(_THINGS)} numbered {number} belongs to Odile", wait=False)
            self.acknowledged[client.space].add(text)
            return
        texts = [
            f"I moved to {chance.choice(_CITIES)}. That was entry {number}.",
            f"Mara mended {chance.choice(_THINGS)} {number}.",
        ]
        messages = [{"id": f"{number}-{n}", "session": f"talk {number // 20}", "text": t} for n, t in enumerate(texts)]
        for _ in range(chance.choice((1, 2))):
            client.add(messages, wait=chance.random() < 0.2)
            self.acknowledged[client.space].update(texts)

    def _recall(self, client: Client) -> None:
        """The reply goes through the spool, as a hook's does, and is what whyso learns from."""
        session = str(self._chance.randrange(20))
        recalled = client.recall(f"Who mended the {self._chance.choice(_THINGS)}?", session=session)
        text = f"Reply {next(self._numbers)}: it was Mara, as {' '.join(recalled.cited[:1])} says."
        reply = messages_of(text, text, role="assistant", session=session)
        self._link.spool(client.space, "add", messages=reply)
        self.acknowledged[client.space].add(text)

    def _tend(self, client: Client) -> None:
        chance = self._chance.random()
        if chance < 0.05:
            client.back_up()
        elif chance < 0.3 and (fact := next(client.facts("Odile", order="newest"), None)):
            client.undo(client.pin(fact.id).receipt)
        else:
            client.reflect(self._chance.choice(_JOBS))

    def _repeat(self, act: Callable[[Client], None], stop: threading.Event) -> None:
        clients = [Client(space, home=self._home.path, owner=True) for space in SPACES]
        while not stop.wait(_PAUSE):
            try:
                act(self._chance.choice(clients))
                self.outcomes["answered"] += 1
            except (UnavailableError, SetupError, OSError):
                self.outcomes["refused"] += 1
        for client in clients:
            client.close()
