"""A read-only page on the health and the beliefs of a store. The key in its address opens nothing else."""

import hmac
import time
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import FileResponse

from whyso.engine import Engine
from whyso.model.decisions import ItemRequest
from whyso.model.errors import AuthenticationError, NotFoundError
from whyso.model.operations import Dashboard
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.text import InSpace, Space
from whyso.model.tokens import OWNER
from whyso.service.auth import EngineOf

_STATIC = Path(__file__).parent / "static"
_HEADERS = {
    # Cytoscape adds a style element of its own.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_SECONDS_VALID = 12 * 3600


def key_for(owners_token: str, expiry: str) -> str:
    return f"{expiry}-{hmac.new(owners_token.encode(), f'dashboard {expiry}'.encode(), 'sha256').hexdigest()[:32]}"


async def _unlock(key: str, request: Request, response: Response) -> Engine:
    engine, expiry = Engine(request.app.state.parts, OWNER), key.partition("-")[0]
    right = key_for(engine.parts.keyring.built_in["owner"], expiry)
    if not hmac.compare_digest(key.encode(), right.encode()) or int(expiry) < time.time():
        raise AuthenticationError("This address is wrong, or has expired.", "`whyso dashboard` gives a new one.")
    response.headers.update(_HEADERS)
    return engine


Unlocked = Annotated[Engine, Depends(_unlock)]
opening = APIRouter()
page = APIRouter(prefix="/dashboard/{key}", dependencies=[Depends(_unlock)], include_in_schema=False)


@opening.post("/v1/dashboard")
def open_dashboard(request: Request, engine: EngineOf) -> Dashboard:
    """An address that shows every space, read-only, for 12 hours. For the owner."""
    engine.permit(Engine.overview, space=None)
    key = key_for(engine.parts.keyring.built_in["owner"], str(int(time.time()) + _SECONDS_VALID))
    return Dashboard(url=f"{request.base_url}dashboard/{key}/")


@page.get("/data/status")
def status(engine: Unlocked, request: Annotated[InSpace, Query()]) -> dict[str, Any]:
    """It answers also while Neo4j does not."""
    caps = {"calls": engine.parts.settings.llm_daily_calls, "tokens": engine.parts.settings.llm_daily_tokens}
    return engine.status(request).model_dump() | {"caps": caps}


@page.get("/data/overview")
def overview(engine: Unlocked, request: Annotated[InSpace, Query()]) -> dict[str, Any]:
    return engine.overview(request)


@page.get("/data/search")
def search(engine: Unlocked, space: Space, query: Annotated[str, Query(max_length=2000)]) -> Recalled:
    return engine.recall(RecallRequest(space=space, query=query, record=False))


@page.get("/data/item")
def item(engine: Unlocked, request: Annotated[ItemRequest, Query()]) -> dict[str, Any]:
    return engine.item(request)


@page.get("/data/neighbourhood")
def neighbourhood(engine: Unlocked, request: Annotated[ItemRequest, Query()]) -> dict[str, Any]:
    return engine.neighbourhood(request)


@page.get("/")
@page.get("/{name}")
def file(name: str = "index.html") -> FileResponse:
    if name not in (path.name for path in _STATIC.iterdir()):
        raise NotFoundError("The dashboard has no such file.")
    return FileResponse(_STATIC / name, headers=_HEADERS)
