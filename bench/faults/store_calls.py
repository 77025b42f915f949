"""Failing each call that one write makes to a store, in turn: before it takes effect, or after."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from typing import Any
from unittest.mock import patch

from bench.faults.waiting import await_, require
from bench.simulation import Simulation
from whyso import UnavailableError
from whyso.graph.connection import Graph, Transaction
from whyso.ingest.indexing import EVERYTHING
from whyso.model.facts import RememberRequest
from whyso.model.memories import AddRequest
from whyso.vectors.store import Scope

_POLLS = (
    "pending/due",
    "pending/due_stages",
    "pending/backlog",
    "pending/backlog_of",
    "replicas/leased",
    "replicas/changes",
    "model/next_batch",
)
_SAID = [
    {"id": "1", "text": "I live in Lisbon.", "at": "2026-01-01"},
    {"id": "2", "text": "I moved to Porto.", "at": "2026-01-02"},
]
_STATE = """
MATCH (node:Memory|Fact {space: $space})
RETURN node.text AS text, node.status AS status, node.trust AS trust, node.id AS id,
  COUNT { (node)-[:NEXT|EVIDENCED_BY|SUPERSEDES|ABOUT|IN_SESSION]-() } AS edges
ORDER BY labels(node), text
"""


def fail_each_call(world: Simulation, every: int = 1) -> int:
    """Returns how many failures were injected."""
    expected, injected = _write(world, "unharmed"), 0
    for number in count(0, every):
        for is_after in (False, True):
            with _failing(world, number, is_after) as failed:
                state = _write(world, f"call {number} {is_after}")
            if not failed:
                return injected
            injected += 1
            require(state == expected, f"After {failed[0]} failed, the space holds {state}.")
    raise AssertionError


def _write(world: Simulation, space: str) -> list[dict[str, Any]]:
    engine, parts = world.engine, world.parts
    request = AddRequest.model_validate({"space": space, "messages": _SAID})
    statement = RememberRequest(space=space, id="3", text="The kiln is gas fired", wait=False)
    for write in (lambda: engine.add(request), lambda: engine.remember(statement)):
        await_(write, "a retry was acknowledged")
    await_(lambda: not parts.indexing.wait(EVERYTHING).items, "the backlog was worked off")
    rows = world.cypher(_STATE, space=space)
    with suppress(UnavailableError):  # the failure may have been kept for this very call
        parts.ledger.flush()
    vector = parts.index.embedder().embed_query("a home").tolist()
    indexed = {match.item for match in parts.index.store.search([vector], Scope(space), 100)[0]}
    return [row | {"id": row["id"] in indexed} for row in rows]


@contextmanager
def _failing(world: Simulation, number: int, is_after: bool) -> Iterator[list[str]]:
    calls, failed, lock = count(), list[str](), threading.Lock()

    def wrapped(call: Callable[..., Any]) -> Callable[..., Any]:
        def maybe_failing(*arguments: Any, **options: Any) -> Any:
            name = arguments[1] if call.__name__ == "run" else call.__name__
            with lock:
                is_its_turn = name not in _POLLS and next(calls) == number
            if not is_its_turn:
                return call(*arguments, **options)
            if is_after:
                call(*arguments, **options)
            failed.append(name)
            raise UnavailableError("An injected failure.")

        return maybe_failing

    store = type(world.parts.index.store)
    with ExitStack() as patches:
        for owner, method in ((Transaction, "run"), (Graph, "run"), (Graph, "write"), (store, "upsert")):
            patches.enter_context(patch.object(owner, method, wrapped(getattr(owner, method))))
        yield failed
