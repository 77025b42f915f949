"""Reading a space's memories page by page."""

import json

from whyso.graph.connection import Graph
from whyso.model.errors import InvalidInputError
from whyso.model.memories import Memory, MemoryPage


def list_memories(graph: Graph, space: str, cursor: str | None, limit: int) -> MemoryPage:
    rows = graph.run("list/memories", space=space, after=parse_cursor(cursor), limit=limit + 1)
    records = [row["record"] for row in rows[:limit]]
    memories = [Memory(**record | {"metadata": json.loads(record["metadata"] or "null")}) for record in records]
    return MemoryPage(memories=memories, next=str(rows[limit - 1]["arrival"]) if len(rows) > limit else None)


def parse_cursor(cursor: str | None) -> int:
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 18):
        raise InvalidInputError("The cursor is not one of ours.", "Pass the `next` of the page before.")
    return int(cursor or 0)
