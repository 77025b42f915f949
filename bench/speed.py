"""Start, import, recall, memory and idling, beside the first release. Each figure is a ratio within one run."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from typing import Any

from bench import peers
from bench.answers import milliseconds, print_table
from bench.corpus import history
from bench.datasets import Conversation
from bench.installation import FIRST_RELEASE, THIS, Installation, installed
from bench.stores import embedder, onnx_file
from whyso.graph.connection import Graph
from whyso.vectors.embedder import Vectors
from whyso.vectors.qdrant_embedded import EmbeddedQdrant
from whyso.vectors.store import IndexLabel, Point, Scope

SPACE, _OTHER = "large", "other"
NO_TIMERS = {"WHYSO_REFLECTION_IN_SERVICE": "false"}  # so that idle means idle
_PROMPTS, _PROMPTS_FOR_MEM0 = 250, 25
_WARM_UP = 500  # other prompts, for the JVM's compiler
_MEM0_DEFAULT_TOP_K = 20
_OTHERS_SHARE = 0.15
_STARTS = 2
_SETTLING_SECONDS, _IDLE_SECONDS = 40, 60


def asked_of(locomo: Sequence[Conversation], messages: list[dict[str, Any]]) -> tuple[Conversation, list[str]]:
    """The prompts to time, and others to warm up with."""
    questions = [question for each in locomo for question in each.questions]
    asked = Conversation(SPACE, messages, questions[:: len(questions) // _PROMPTS][:_PROMPTS])
    prompts = set(asked.prompts)
    return asked, [question.text for question in questions if question.text not in prompts][:_WARM_UP]


def measure(locomo: Sequence[Conversation], beam: Sequence[Conversation], size: int) -> None:
    asked, others = asked_of(locomo, history(locomo, beam, size))
    started = perf_counter()
    vectors = embedder().embed_documents([message["text"] for message in asked.messages])
    bare = size / (perf_counter() - started)
    with installed(THIS) as ours, installed(FIRST_RELEASE) as first:
        (ours.home / "whyso.toml").write_text("backups_kept = 0\n")  # the first release makes none
        both, figures = (ours, first), dict[str, list[float]]()
        figures["Import, messages a second"] = [_filled(each, asked.messages, others) for each in both]
        # By turns, so that a noisy machine slows both alike.
        times = list(zip(*([each.recall_seconds(SPACE, p) for each in both] for p in asked.prompts), strict=True))
        figures |= {f"Recall p{share}, ms": [milliseconds(each, share) for each in times] for share in (50, 95)}
        figures["Resident, MB"] = [each.megabytes() for each in both]
        floor = milliseconds(_floor(ours, vectors, asked.prompts), 50)
        stalls = _stalls(ours, asked.messages[: int(size * _OTHERS_SHARE)], asked.prompts)
        figures["Start, s"] = [median(each.restart() for _ in range(_STARTS)) for each in both]
        figures["Idle, % of a core"] = _idle(both)
    rows = ([name, f"{own:.1f}", f"{old:.1f}", f"{own / old:.2f}"] for name, (own, old) in figures.items())
    print_table([f"At {size:,} memories", "Now", "First release", "Ratio"], rows)
    p50, p95 = (figures[f"Recall p{share}, ms"][0] for share in (50, 95))
    rows = ([name, f"{own:.0f}", f"{own / p95:.1f}"] for name, own in stalls.items())
    print_table(["While another space", "Recall p95, ms", "To idle"], rows)
    print(f"\nThe floor takes {floor:.1f} ms, and recall {p50 / floor:.1f} times that.")
    print(
        f"The bare embedder does {bare:.0f} a second, and import {figures['Import, messages a second'][0] / bare:.0%}."
    )
    few = replace(asked, questions=asked.questions[:: _PROMPTS // _PROMPTS_FOR_MEM0])
    mem0 = [answer.seconds for answer in peers.mem0([few], [vectors], onnx_file(), _MEM0_DEFAULT_TOP_K).values()]
    print(f"mem0 takes {milliseconds(mem0, 50):.0f} ms, {milliseconds(mem0, 50) / p50:.1f} times as long as recall.")


def _filled(installation: Installation, messages: list[dict[str, Any]], others: list[str]) -> float:
    installation.restart(**NO_TIMERS)
    rate = installation.import_messages(SPACE, messages)
    installation.run("reflect", "--space", SPACE)
    for prompt in others:
        installation.recall_seconds(SPACE, prompt)
    return rate


def _floor(ours: Installation, vectors: Vectors, prompts: list[str]) -> list[float]:
    """Embedding the prompt, one Qdrant search and one trivial Bolt query, with no HTTP."""
    seconds = []
    with tempfile.TemporaryDirectory() as scratch, closing(graph_of(ours)) as graph:
        with closing(store := EmbeddedQdrant(Path(scratch))):
            store.recreate(IndexLabel(id="floor", embedder="floor", probe=vectors[0].tolist()))
            store.upsert([Point(str(n), 0, SPACE, None, 0, vector.tolist()) for n, vector in enumerate(vectors)])
            for prompt in prompts:
                started = perf_counter()
                store.search([embedder().embed_query(prompt).tolist()], Scope(SPACE), 10)
                graph.run("store/answer")
                seconds.append(perf_counter() - started)
        return seconds


def graph_of(ours: Installation) -> Graph:
    return Graph(ours.status["neo4j"]["bolt_url"], "neo4j", (ours.home / "neo4j" / "password").read_text(), "neo4j")


def _stalls(ours: Installation, messages: list[dict[str, Any]], prompts: list[str]) -> dict[str, float]:
    archive = ours.home / "other.gz"
    works: dict[str, Callable[[], object]] = {
        "imports": partial(ours.import_messages, _OTHER, messages),
        "reflects": partial(ours.run, "reflect", "--space", _OTHER),
        "exports": partial(ours.run, "export", archive, "--space", _OTHER),
        "restores": partial(ours.run, "restore", archive, "--replace"),
    }
    stalls, asking = {}, cycle(prompts)
    for name, work in works.items():
        with ThreadPoolExecutor(1) as background:
            working, seconds = background.submit(work), []
            while not working.done():
                sleep(0.1)
                seconds.append(ours.recall_seconds(SPACE, next(asking)))
            working.result()
        stalls[name] = milliseconds(seconds, 95)
    return stalls


def _idle(both: Sequence[Installation]) -> list[float]:
    """With their timers on, once the jobs that were due at the start have run."""
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda each: each.run("reflect", "--space", SPACE), both))
    sleep(_SETTLING_SECONDS)
    before = [each.processor_seconds() for each in both]
    sleep(_IDLE_SECONDS)
    return [100 * (each.processor_seconds() - used) / _IDLE_SECONDS for each, used in zip(both, before, strict=True)]
