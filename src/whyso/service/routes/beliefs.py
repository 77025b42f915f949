"""Facts: stating them, reading them, and asking why."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query

from whyso.beliefs import entities, explanations
from whyso.beliefs.facts import Facts
from whyso.model.facts import (
    Entity,
    FactPage,
    History,
    MergeRequest,
    Remembered,
    RememberRequest,
    SplitRequest,
    Status,
    WhyRequest,
)
from whyso.model.recall import Why
from whyso.model.text import DEFAULT_SPACE, Label, Space
from whyso.model.times import Time, in_zone
from whyso.service.auth import CallerOf, require_owner
from whyso.service.routes import EngineOf, PageSize

router = APIRouter()


@router.post("/facts")
def remember(request: RememberRequest, engine: EngineOf, caller: CallerOf) -> Remembered:
    """Remember a statement as a fact. Its authority follows from the token, or from the user's words that it quotes."""
    return engine.remember(request, caller)


@router.get("/facts")
def get_facts(
    engine: EngineOf,
    space: Space = DEFAULT_SPACE,
    status: Status | Literal["all"] | None = None,
    as_of: Time | None = None,
    known_at: Time | None = None,
    cursor: str | None = None,
    limit: PageSize = 200,
) -> FactPage:
    """List facts: by default the active and contested ones; `status=all` includes history."""
    times = (time and in_zone(time, engine.settings.zone) for time in (as_of, known_at))
    return Facts(engine.graph, space, *times).page(status, cursor, limit)


@router.post("/why")
def why(request: WhyRequest, engine: EngineOf) -> Why:
    """The quotes behind a belief, what it replaced, what contradicts it, and each change."""
    return engine.why(request.space, request.about)


@router.get("/history")
def history(engine: EngineOf, about: Annotated[Label, Query()], space: Space = DEFAULT_SPACE) -> History:
    """The timeline of an entity, by name, or of a fact, by id."""
    return explanations.history(Facts(engine.graph, space), about)


@router.get("/entity")
def entity(engine: EngineOf, name: Annotated[Label, Query()], space: Space = DEFAULT_SPACE) -> Entity:
    """An entity, by its name or an alias, with its current facts."""
    return entities.show_entity(engine.graph, space, name)


@router.post("/entity/merge", dependencies=[Depends(require_owner)])
def merge(request: MergeRequest, engine: EngineOf) -> Entity:
    """Make a name an alias of an entity. For the owner."""
    entities.merge_entities(engine.graph, request.space, engine.capture.redact(request.name), request.into)
    return entities.show_entity(engine.graph, request.space, request.into)


@router.post("/entity/split", dependencies=[Depends(require_owner)])
def split(request: SplitRequest, engine: EngineOf) -> Entity:
    """Undo a merge. For the owner."""
    entities.split_entity(engine.graph, request.space, request.name)
    return entities.show_entity(engine.graph, request.space, request.name)
