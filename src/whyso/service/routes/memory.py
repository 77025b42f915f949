"""Storing, listing and recalling."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from whyso.graph.listing import list_facts, list_memories, load_fact
from whyso.ingest.capture import Incoming
from whyso.ingest.remember import remember
from whyso.model.facts import FactPage, Remembered, RememberRequest, Status
from whyso.model.memories import Added, AddRequest, MemoryPage
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.text import DEFAULT_SPACE, Space
from whyso.recall.search import Search
from whyso.service.auth import CallerOf
from whyso.service.routes import EngineOf

router = APIRouter()

PageSize = Annotated[int, Query(ge=1, le=1000)]


@router.post("/memories")
def add_memories(request: AddRequest, engine: EngineOf) -> Added:
    """Store messages. They are durable, and findable by keyword, once this returns."""
    added = engine.capture.store(request.space, [Incoming(message) for message in request.messages], live=True)
    if request.wait:
        backlog = engine.indexing.wait_for(added.ids)
        added.pending, added.warnings = backlog.items, engine.indexing.obstacles(backlog)
    else:
        added.pending = added.added
    return added


@router.get("/memories")
def get_memories(
    engine: EngineOf, space: Space = DEFAULT_SPACE, cursor: str | None = None, limit: PageSize = 200
) -> MemoryPage:
    """List memories in order of arrival."""
    return list_memories(engine.graph, space, cursor, limit)


@router.post("/facts")
def add_fact(request: RememberRequest, engine: EngineOf, caller: CallerOf) -> Remembered:
    """Remember a statement as a fact. Its authority follows from the token."""
    memory_id, fact_id = remember(engine.graph, engine.capture, request, caller)
    warnings = engine.indexing.obstacles(engine.indexing.wait_for([memory_id, fact_id])) if request.wait else []
    return Remembered(fact=load_fact(engine.graph, request.space, fact_id), warnings=warnings)


@router.get("/facts")
def get_facts(
    engine: EngineOf,
    space: Space = DEFAULT_SPACE,
    status: Status | Literal["all"] | None = None,
    cursor: str | None = None,
    limit: PageSize = 200,
) -> FactPage:
    """List facts: by default the active and contested ones; `status=all` includes history."""
    return list_facts(engine.graph, space, status, cursor, limit)


@router.post("/recall")
def recall(request: RecallRequest, engine: EngineOf) -> Recalled:
    """Find what bears on a query, and render it as a context block."""
    return Search(engine.graph, engine.index, engine.settings, request).run()
