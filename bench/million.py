"""Recall in one space at 10,000 memories and at a million, which are synthetic. docs/benchmarks.md has the method."""

import argparse
import random
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import perf_counter

import numpy as np
import psutil

from bench.answers import milliseconds, print_table
from bench.corpus import sentences_of
from bench.datasets import DATA_SETS
from bench.simulation import Simulation, simulation
from bench.stores import embedder
from whyso.ingest.capture import Incoming
from whyso.model.memories import Message
from whyso.vectors.store import Point, Scope

_SPACE = "default"
_SENTENCES, _SESSION, _BATCH = 10_000, 20, 2000
_PROMPTS, _WARM_UP, _CHECKED = 200, 300, 50
_START = datetime(2021, 1, 1, tzinfo=UTC)


class Filling:
    """A message is two real sentences, and its vector is the mean of theirs."""

    def __init__(self, world: Simulation, sentences: Sequence[str], size: int) -> None:
        chance = np.random.default_rng(7)
        self.ids: list[str] = []
        self._parts = world.parts
        self._sentences = [sentences[n] for n in chance.permutation(len(sentences))[:_SENTENCES]]
        self._vectors = np.array(embedder().embed_documents(self._sentences), np.float32)
        self._pairs = chance.integers(len(self._sentences), size=(size, 2))

    def grow_to(self, size: int) -> None:
        parts = self._parts
        for start in range(len(self.ids), size, _BATCH):
            numbers = range(start, min(start + _BATCH, size))
            times = [_START + timedelta(minutes=2 * number) for number in numbers]
            texts = (" ".join(self._sentences[n] for n in self._pairs[number]) for number in numbers)
            messages = [
                Incoming(Message(text=text, id=str(number), session=str(number // _SESSION), at=at))
                for number, text, at in zip(numbers, texts, times, strict=True)
            ]
            ids = parts.capture.store(_SPACE, messages, live=False, stages=[]).ids
            parts.graph.run("link/chain", ids=ids[::2])  # each joins both of its neighbours
            rows = zip(ids, times, self._vectors_of(numbers).tolist(), strict=True)
            parts.index.store.upsert([Point(item, 0, _SPACE, int(at.timestamp()), 0, v) for item, at, v in rows])
            self.ids += ids
            print(f"Filled {len(self.ids):,}", end="\r", flush=True)

    def true_top_ten(self, queries: np.ndarray) -> list[set[str]]:
        starts = range(0, len(self.ids), _BATCH)
        blocks = (self._vectors_of(range(start, min(start + _BATCH, len(self.ids)))) for start in starts)
        cosines = np.concatenate([block @ queries.T for block in blocks])
        return [{self.ids[n] for n in np.argpartition(-column, 10)[:10]} for column in cosines.T]

    def _vectors_of(self, numbers: range) -> np.ndarray:
        sums = self._vectors[self._pairs[numbers.start : numbers.stop]].sum(1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


def _measured(world: Simulation, filling: Filling, prompts: list[str]) -> list[str]:
    seconds = []
    for prompt in prompts:
        started = perf_counter()
        if (recalled := world.recall(prompt, record=False)).degraded:
            raise SystemExit(f"A recall was degraded: {recalled.warnings}")
        seconds.append(perf_counter() - started)
    assert world.parts.neo4j
    resident = sum(each.memory_info().rss for each in (psutil.Process(), psutil.Process(world.parts.neo4j.pid)))
    disk = sum(512 * path.stat().st_blocks for path in world.parts.home.path.rglob("*") if path.is_file())
    queries = np.array([embedder().embed_query(prompt) for prompt in prompts[-_CHECKED:]])
    found = world.parts.index.store.search(queries.tolist(), Scope(_SPACE), 10)
    pairs = zip(filling.true_top_ten(queries), found, strict=True)
    share = np.mean([len(true & {match.item for match in matches}) / 10 for true, matches in pairs])
    times = (f"{milliseconds(seconds[_WARM_UP:], percentile):.0f}" for percentile in (50, 95))
    return [f"{len(filling.ids):,}", *times, f"{resident / 1e6:,.0f}", f"{disk / 1e6:,.0f}", f"{share:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.million", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    arguments = parser.parse_args()
    locomo, beam = (list(DATA_SETS[name](arguments.data)) for name in ("locomo", "beam"))
    prompts = [question.text for each in locomo for question in each.questions][: _WARM_UP + _PROMPTS]
    random.Random(7).shuffle(prompts)
    with tempfile.TemporaryDirectory() as scratch, simulation(Path(scratch)) as world:
        world.wait(days=3650)  # so that no message is dated in the future
        filling, rows = Filling(world, sentences_of((*locomo, *beam)), max(arguments.sizes)), []
        for size in sorted(arguments.sizes):
            filling.grow_to(size)
            rows.append(_measured(world, filling, prompts))
            print(*rows[-1], flush=True)
    print_table(["Memories", "p50, ms", "p95, ms", "Resident, MB", "Disk, MB", "Of the true top ten"], rows)


if __name__ == "__main__":
    main()
