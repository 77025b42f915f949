"""Latency, import speed and memory as one space grows. Each figure is set against another from the same run."""

import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter, sleep
from typing import Any
from unittest.mock import patch

import psutil

from bench import peers
from bench.answers import milliseconds, print_table
from bench.corpus import history
from bench.datasets import Conversation
from bench.stores import embedder, import_messages, onnx_file
from whyso import Client
from whyso.graph.connection import Graph
from whyso.model.home import Home
from whyso.runtime.neo4j_server import neo4j_password_file
from whyso.vectors.embedder import Vectors
from whyso.vectors.qdrant_embedded import EmbeddedQdrant
from whyso.vectors.store import IndexLabel, Point, Scope

_SPACE = "large"
_PROMPTS = 250
_PROMPTS_FOR_MEM0 = 25
_WARM_UP_ROUNDS = 2  # of the prompts that are not timed, for the JVM's compiler
_MEM0_DEFAULT_TOP_K = 20
_TIMED_SHARE = 0.3  # of the smaller size: the last memories before each size, whose import is timed


@dataclass(frozen=True)
class _AtSize:
    import_rate: float  # memories a second
    seconds: list[float]
    megabytes: float


def measure(locomo: Sequence[Conversation], beam: Sequence[Conversation], home: Home, small: int, large: int) -> None:
    timed = int(small * _TIMED_SHARE)
    messages = history(locomo, beam, large)
    questions = [question for each in locomo for question in each.questions]
    asked = Conversation(_SPACE, messages[:small], questions[:: len(questions) // _PROMPTS][:_PROMPTS])
    prompts = asked.prompts
    others = [question.text for question in questions if question.text not in prompts]
    started = perf_counter()
    vectors = embedder().embed_documents([message["text"] for message in asked.messages])
    bare = small / (perf_counter() - started)
    no_timer = patch.dict(os.environ, WHYSO_REFLECTION_IN_SERVICE="false")  # so that idle means idle
    with no_timer, Client(_SPACE, home=home.path, owner=True) as client:
        first = _grow(client, messages[: small - timed], messages[small - timed : small], prompts, others)
        floor = _floor(home, client, vectors, prompts)
        few = replace(asked, questions=asked.questions[:: _PROMPTS // _PROMPTS_FOR_MEM0])
        mem0 = [answer.seconds for answer in peers.mem0([few], [vectors], onnx_file(), _MEM0_DEFAULT_TOP_K).values()]
        busy = _while_importing(client, messages[small : small + timed], prompts)
        print_table(
            [f"At {small:,} memories", "p50 ms", "p95 ms"],
            (
                [name, *(f"{milliseconds(seconds, percentile):.1f}" for percentile in (50, 95))]
                for name, seconds in {"whyso": first.seconds, "Floor": floor, "mem0": mem0, "Importing": busy}.items()
            ),
        )
        print(f"\nImport {first.import_rate:.0f} a second, bare embedder {bare:.0f}; {first.megabytes:.0f} MB.")
        second = _grow(client, messages[small + timed : large - timed], messages[large - timed :], prompts, others)
    p50, p95 = (milliseconds(first.seconds, percentile) for percentile in (50, 95))
    large_p50, large_p95 = (milliseconds(second.seconds, percentile) for percentile in (50, 95))
    print(f"At {large:,}: p50 {large_p50:.1f} ms, p95 {large_p95:.1f} ms;")
    print(f"import {second.import_rate:.0f} a second; {second.megabytes:.0f} MB.")
    ratios = {
        "mem0's p50, to whyso's": milliseconds(mem0, 50) / p50,
        "p50, to the floor": p50 / milliseconds(floor, 50),
        f"p95 at {large:,}, to that at {small:,}": large_p95 / p95,
        "p95 during an import, to idle": milliseconds(busy, 95) / p95,
        "Import speed, to the bare embedder's": first.import_rate / bare,
        f"Cost of a memory at {large:,}, to that at {small:,}": first.import_rate / second.import_rate,
    }
    print_table(["Ratio", ""], ([name, f"{ratio:.2f}"] for name, ratio in ratios.items()))


def _grow(
    client: Client, bulk: list[dict[str, Any]], last: list[dict[str, Any]], prompts: list[str], others: list[str]
) -> _AtSize:
    import_messages(client, bulk)
    started = perf_counter()
    import_messages(client, last)
    rate = len(last) / (perf_counter() - started)
    client.reflect()
    for _ in range(_WARM_UP_ROUNDS):
        _time(client.recall, others)
    seconds = _time(client.recall, prompts)
    status = client.status()
    resident = sum(psutil.Process(pid).memory_info().rss for pid in (status.pid, status.neo4j.pid))
    return _AtSize(rate, seconds, resident / 1e6)


def _floor(home: Home, client: Client, vectors: Vectors, prompts: list[str]) -> list[float]:
    """Embedding the prompt, one Qdrant search and one trivial Bolt query, with no HTTP."""
    graph = Graph(client.status().neo4j.bolt_url, "neo4j", neo4j_password_file(home).read_text().strip(), "neo4j")
    with tempfile.TemporaryDirectory() as scratch, closing(graph), closing(EmbeddedQdrant(Path(scratch))) as store:
        store.recreate(IndexLabel(id="floor", embedder="floor", probe=vectors[0].tolist()))
        store.upsert([Point(str(n), 0, _SPACE, None, 0, vector.tolist()) for n, vector in enumerate(vectors)])

        def least(prompt: str) -> None:
            store.search([embedder().embed_query(prompt).tolist()], Scope(_SPACE), 10)
            graph.run_statement("RETURN 1")

        return _time(least, prompts)


def _while_importing(client: Client, messages: list[dict[str, Any]], prompts: list[str]) -> list[float]:
    seconds: list[float] = []
    with ThreadPoolExecutor(1) as background:
        importing = background.submit(import_messages, client, messages)
        while not importing.done():
            sleep(0.1)
            seconds += _time(client.recall, [prompts[len(seconds) % len(prompts)]])
        importing.result()
    return seconds


def _time(ask: Callable[[str], object], prompts: list[str]) -> list[float]:
    seconds = []
    for prompt in prompts:
        started = perf_counter()
        ask(prompt)
        seconds.append(perf_counter() - started)
    return seconds
