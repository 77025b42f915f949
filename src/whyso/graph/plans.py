"""A new Neo4j takes seconds to plan its first queries, and a client with a deadline would give up on them."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from whyso import cypher
from whyso.graph.connection import Graph, Row
from whyso.model.errors import WhysoError
from whyso.model.recall import RecallRequest

log = logging.getLogger(__name__)

_AT_ONCE = 3
_IDS = {"memories": [""], "facts": [""]}
# With parameters of the types that they will get, since a plan is kept for those alone.
_BEFORE_READY: dict[str, Row] = {
    "recall/items": {"space": "", "known_at": None, "known": [""], **_IDS},
    "recall/hop": {"space": "", "known_at": None, **_IDS, "most_evidence": 1},
    "facts/views": {"space": "", "ids": [""], "known_at": None},
    "facts/profile": {"space": "", "project": None, "moment": "", "most": 1},
    "erase/tombstones": {"memories": [{}], "lift": False},
    "capture/stored_texts": {"ids": [""]},
    "capture/add_memories": {"space": "", "memories": [{}], "now": "", "stages": [""], "due": 0},
}
_MEANWHILE: dict[str, Row] = {
    "recall/needs": {"space": "", "project": "", "moment": "", "most": 1, "situations": {}},
    "beliefs/sources": {"space": "", "ids": [""]},
    "beliefs/add_claims": {"space": "", "claims": [{}]},
    "beliefs/claims": {"slots": [""]},
    "beliefs/write_facts": {"space": "", "space_key": "", "facts": [{}], "now": "", "by": ""},
    "beliefs/write_edges": {"space": "", "facts": [{}]},
    "link/neighbours": {"memories": [{}], "window": 1},
    "link/chain": {"ids": [""]},
    "link/associate": {"space": "", "edges": [{}], "now": ""},
    "link/fact_neighbours": {"ids": [""]},
}


def warm_up(graph: Graph, recall: Callable[[RecallRequest], object], is_cold: bool) -> None:
    with ThreadPoolExecutor(_AT_ONCE, "warm-up") as pool:
        planned = pool.map(lambda query: _plan(graph, dict([query])), _BEFORE_READY.items())
        try:
            recall(RecallRequest(query="plan my work at home", record=False))  # a task, which loads its model
        except WhysoError as error:
            log.warning("The first recall failed: %s", error)
        list(planned)
    if is_cold:
        threading.Thread(target=_plan, args=[graph, _MEANWHILE], name="warm-up", daemon=True).start()


def _plan(graph: Graph, queries: dict[str, Row]) -> None:
    try:
        for name, parameters in queries.items():
            graph.run_statement(f"EXPLAIN {cypher.query(name)}", parameters)
    except WhysoError as error:
        log.warning("Queries could not be planned ahead: %s", error)
