"""Storing, listing and recalling."""

from fastapi import APIRouter, Response

from whyso.graph.listing import list_memories
from whyso.ingest.capture import DEFAULT_SESSION, DEFAULT_SOURCE, Incoming
from whyso.model.memories import Added, AddRequest, MemoryPage
from whyso.model.operations import Acknowledged, EndSessionRequest
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.text import DEFAULT_SPACE, Space
from whyso.rules.identity import session_id
from whyso.service.routes import EngineOf, PageSize

router = APIRouter()


@router.post("/memories")
def add_memories(request: AddRequest, engine: EngineOf) -> Added:
    """Store messages. They are durable, and findable by keyword, once this returns."""
    added = engine.capture.store(request.space, [Incoming(message) for message in request.messages], live=True)
    engine.ledger.note_use(request.space)
    if request.wait:
        backlog = engine.indexing.wait_for(added.ids)
        unread, obstacles = (0, []) if "extract" in backlog.stages else engine.reader.wait_for(added.ids)
        if engine.reader.is_set and not backlog.items:  # for the vectors of the model's facts
            backlog = engine.indexing.wait_for(added.ids)
        added.pending = max(backlog.items, unread)
        added.warnings += engine.indexing.obstacles(backlog) + obstacles
    else:
        added.pending = added.added
    return added


@router.get("/memories")
def get_memories(
    engine: EngineOf, space: Space = DEFAULT_SPACE, cursor: str | None = None, limit: PageSize = 200
) -> MemoryPage:
    """List memories in order of arrival."""
    return list_memories(engine.graph, space, cursor, limit)


@router.post("/sessions/end")
def end_session(request: EndSessionRequest, engine: EngineOf) -> Acknowledged:
    """Say that a conversation has ended, so that the chat model, if one is set, reads it whole."""
    key = (request.source or DEFAULT_SOURCE, request.session or DEFAULT_SESSION)
    engine.reader.end_session(request.space, session_id(request.space, *key))
    return Acknowledged()


@router.post("/recall", response_model=Recalled)
def recall(request: RecallRequest, engine: EngineOf) -> Response:
    """Find what bears on a query, and render it as a context block."""
    engine.spool.catch_up()
    # FastAPI would check the reply again, on another thread.
    return Response(engine.recall(request).model_dump_json(), media_type="application/json")
