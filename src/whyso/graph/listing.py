"""Reading a space's memories and facts page by page."""

import json
from typing import Any, Literal, get_args

from whyso.graph.connection import Graph, Row
from whyso.model.errors import InvalidInputError
from whyso.model.facts import Fact, FactPage, Status
from whyso.model.memories import Memory, MemoryPage


def list_memories(graph: Graph, space: str, cursor: str | None, limit: int) -> MemoryPage:
    records, following = _page(graph, "list/memories", cursor, limit, space=space)
    memories = [Memory(**record | {"metadata": json.loads(record["metadata"] or "null")}) for record in records]
    return MemoryPage(memories=memories, next=following)


def list_facts(
    graph: Graph, space: str, status: Status | Literal["all"] | None, cursor: str | None, limit: int
) -> FactPage:
    statuses = ["active", "contested"] if status is None else list(get_args(Status)) if status == "all" else [status]
    records, following = _page(graph, "list/facts", cursor, limit, space=space, statuses=statuses, id=None)
    return FactPage(facts=[Fact(**record) for record in records], next=following)


def load_fact(graph: Graph, space: str, fact_id: str) -> Fact:
    records, _ = _page(graph, "list/facts", None, 1, space=space, statuses=list(get_args(Status)), id=fact_id)
    return Fact(**records[0])


def _page(graph: Graph, query: str, cursor: str | None, limit: int, **filters: Any) -> tuple[list[Row], str | None]:
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 18):
        raise InvalidInputError("The cursor is not one of ours.", "Pass the `next` of the page before.")
    rows = graph.run(query, after=int(cursor or 0), limit=limit + 1, **filters)
    following = str(rows[limit - 1]["arrival"]) if len(rows) > limit else None
    return [row["record"] for row in rows[:limit]], following
