"""The owner's page. Its files are public; what it reads and does needs a key, and goes through the engine."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import FileResponse

from whyso.engine import Engine
from whyso.model.decisions import ItemRequest
from whyso.model.errors import NotFoundError
from whyso.model.operations import Dashboard
from whyso.model.recall import RecallRequest
from whyso.model.text import InSpace
from whyso.service.auth import EngineOf
from whyso.service.page_keys import DATA, UNLOCK

_STATIC = Path(__file__).parent / "static"
_FILES = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*") if path.is_file()}
_IMPORT_MAP = re.findall(rb'(?s)"importmap">(.*?)</script>', _FILES["index.html"].read_bytes())[0]
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; connect-src 'self'; img-src data:; "
    f"script-src 'self' 'sha256-{base64.b64encode(hashlib.sha256(_IMPORT_MAP).digest()).decode()}'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

opening = APIRouter()
page = APIRouter(include_in_schema=False)


@opening.post("/v1/dashboard")
def open_dashboard(request: Request, engine: EngineOf) -> Dashboard:
    """An address that opens the dashboard once, within ten minutes. For the owner."""
    engine.permit(Engine.overview, space=None)
    # A browser sends no fragment to any server.
    return Dashboard(url=f"{request.base_url}dashboard/#/?ticket={request.app.state.page_keys.issue('ticket')}")


@page.post(UNLOCK)
def unlock(request: Request, engine: EngineOf) -> dict[str, str]:
    engine.permit(Engine.overview, space=None)
    return {"key": request.app.state.page_keys.issue("key")}


@page.get(f"{DATA}status")
def status(engine: EngineOf, request: Annotated[InSpace, Query()]) -> dict[str, Any]:
    """It answers also while Neo4j does not."""
    return engine.status(request).model_dump()


@page.get(f"{DATA}overview")
def overview(engine: EngineOf, request: Annotated[InSpace, Query()]) -> dict[str, Any]:
    return engine.overview(request)


@page.get(f"{DATA}projects")
def projects(engine: EngineOf, request: Annotated[InSpace, Query()]) -> list[str]:
    return engine.projects(request)


@page.get(f"{DATA}spend")
def spend(engine: EngineOf) -> dict[str, Any]:
    return engine.spend()


@page.get(f"{DATA}item")
def item(engine: EngineOf, request: Annotated[ItemRequest, Query()]) -> dict[str, Any]:
    return engine.item(request)


@page.post(f"{DATA}try")
def try_prompt(engine: EngineOf, request: RecallRequest) -> dict[str, Any]:
    return engine.try_prompt(request)


@page.get("/dashboard/{name:path}")
def file(name: str) -> FileResponse:
    if not (path := _FILES.get(name or "index.html")):
        raise NotFoundError("The dashboard has no such file.", "`whyso dashboard` opens it.")
    return FileResponse(path, headers=_HEADERS)
