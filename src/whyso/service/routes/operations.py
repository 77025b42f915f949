"""Status, and the owner's long-running work."""

from collections.abc import Iterator

from fastapi import APIRouter, Depends, Request

from whyso.engine.status import for_a_limited_token, status_of
from whyso.engine.wiring import Engine
from whyso.model.errors import UnavailableError
from whyso.model.operations import (
    EnrichRequest,
    Progress,
    Reindexed,
    ServiceStatus,
)
from whyso.model.text import DEFAULT_SPACE, Space
from whyso.service.auth import BearerOf, require_owner
from whyso.service.routes import EngineOf
from whyso.service.routes.streaming import EventStream, streamed
from whyso.vectors.embedder import embedder_name

router = APIRouter()


@router.get("/status")
def status(request: Request, engine: EngineOf, bearer: BearerOf, space: Space = DEFAULT_SPACE) -> ServiceStatus:
    """What is running, how much it holds, and what is wrong."""
    state = status_of(engine, request.app.state.url, space)
    return for_a_limited_token(state) if bearer.is_limited else state


@router.post("/reindex", dependencies=[Depends(require_owner)], response_class=EventStream)
def reindex(engine: EngineOf) -> EventStream:
    """Rebuild the vectors of every space from the graph. For the owner. Streams its progress."""
    return streamed(_reindex(engine))


@router.post("/enrich", dependencies=[Depends(require_owner)], response_class=EventStream)
def enrich(request: EnrichRequest, engine: EngineOf) -> EventStream:
    """Have the chat model read what it has not; an estimate unless `confirm`. For the owner. Streams its progress."""
    return streamed(engine.reader.enrich(request))


def _reindex(engine: Engine) -> Iterator[Progress | Reindexed]:
    total = engine.index.rebuild()
    for backlog in engine.indexing.watch(engine.indexing.backlog):
        yield Progress(stage="Embedding", done=max(total - backlog.items, 0), total=total)
    if backlog.items:
        causes = " ".join(engine.indexing.obstacles(backlog))
        raise UnavailableError(f"{backlog.items} are not embedded yet, and will be retried. {causes}")
    yield Reindexed(reindexed=total, embedder=embedder_name(engine.settings))
