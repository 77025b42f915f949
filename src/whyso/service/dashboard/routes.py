"""The page's files and its data. They are its own, and no part of the public interface."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import FileResponse

from whyso.beliefs import explanations
from whyso.beliefs.facts import Facts, resolve_id
from whyso.beliefs.review import open_reviews
from whyso.engine.status import status_of
from whyso.handoffs.entries import pending
from whyso.model.errors import NotFoundError
from whyso.model.operations import Dashboard
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.text import Label, Space
from whyso.recall.citations import citation_of, standing
from whyso.service.auth import require_owner
from whyso.service.dashboard.keys import check_key, new_key
from whyso.service.routes import EngineOf

_STATIC = Path(__file__).parent / "static"
_HEADERS = {
    # Cytoscape adds a style element of its own.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_DAYS_OF_SPEND = 14
_MOST_LISTED = 50


async def _guard(key: str, request: Request, response: Response) -> None:
    check_key(request.app.state.keyring.built_in["owner"], key)
    response.headers.update(_HEADERS)


opening = APIRouter(dependencies=[Depends(require_owner)])
page = APIRouter(prefix="/dashboard/{key}", dependencies=[Depends(_guard)], include_in_schema=False)


@opening.post("/dashboard")
def open_dashboard(request: Request) -> Dashboard:
    """An address that shows every space, read-only, for 12 hours. For the owner."""
    return Dashboard(url=f"{request.base_url}dashboard/{new_key(request.app.state.keyring.built_in['owner'])}/")


@page.get("/data/status")
def status(request: Request, engine: EngineOf, space: Space) -> dict[str, Any]:
    """It answers also while Neo4j does not."""
    caps = {"calls": engine.settings.llm_daily_calls, "tokens": engine.settings.llm_daily_tokens}
    return status_of(engine, request.app.state.url, space).model_dump() | {"caps": caps}


@page.get("/data/overview")
def overview(engine: EngineOf, space: Space) -> dict[str, Any]:
    graph = engine.graph
    return {
        "spaces": [row["name"] for row in graph.run("dashboard/spaces")],
        "spend": graph.run("dashboard/spend", days=_DAYS_OF_SPEND),
        "review": open_reviews(Facts(graph, space))[:_MOST_LISTED],
        "pending": pending(graph, space, None)[:_MOST_LISTED],
    }


@page.get("/data/search")
def search(engine: EngineOf, space: Space, query: Annotated[str, Query(max_length=2000)]) -> Recalled:
    return engine.recall(RecallRequest(space=space, query=query, record=False))


@page.get("/data/item")
def item(engine: EngineOf, space: Space, id: Label) -> dict[str, Any]:
    facts, whole = Facts(engine.graph, space), resolve_id(engine.graph, space, id)
    memories = standing(engine.graph, space, [whole]) if whole.startswith("m_") else []
    return {
        "id": whole,
        "memory": next(map(citation_of, memories), None),
        "beliefs": [explanations.explain(facts, view) for view in explanations.facts_named(facts, whole)],
        "timeline": explanations.history(facts, whole).facts,
    }


@page.get("/data/neighbourhood")
def neighbourhood(engine: EngineOf, space: Space, id: Label) -> dict[str, Any]:
    rows = engine.graph.run("dashboard/neighbourhood", space=space, id=id, structural=12, associative=5)
    return rows[0] if rows else {"nodes": [], "edges": []}


@page.get("/")
@page.get("/{name}")
def file(name: str = "index.html") -> FileResponse:
    if name not in (path.name for path in _STATIC.iterdir()):
        raise NotFoundError("The dashboard has no such file.")
    return FileResponse(_STATIC / name, headers=_HEADERS)
