"""The HTTP front. A route's fields, reply and description are those of the engine's method."""

import inspect
import json
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, get_origin

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel
from starlette.routing import BaseRoute
from starlette.types import Receive, Scope, Send

from whyso.engine import Engine
from whyso.engine.access import is_the_owners
from whyso.model.errors import InvalidInputError
from whyso.model.operations import Progress
from whyso.model.text import DEFAULT_SPACE, MAX_REQUEST_DEPTH, MAX_REQUEST_KEYS, depth_of
from whyso.service.auth import EngineOf
from whyso.service.failures import FailureReply, as_whyso_error
from whyso.service.tools import call_tool

ROUTES: dict[str, Callable[..., Any]] = {
    "POST /v1/memories": Engine.add,
    "GET /v1/memories": Engine.memories,
    "GET /v1/spaces": Engine.spaces,
    "POST /v1/sessions/end": Engine.end_session,
    "POST /v1/recall": Engine.recall,
    "POST /v1/profile": Engine.profile,
    "GET /v1/told": Engine.told,
    "POST /v1/facts": Engine.remember,
    "GET /v1/facts": Engine.facts,
    "POST /v1/why": Engine.why,
    "GET /v1/history": Engine.history,
    "GET /v1/entity": Engine.entity,
    "POST /v1/entity/merge": Engine.merge_entity,
    "POST /v1/entity/split": Engine.split_entity,
    "GET /v1/review": Engine.review,
    "POST /v1/approve": Engine.approve,
    "POST /v1/reject": Engine.reject,
    "POST /v1/correct": Engine.correct,
    "POST /v1/reword": Engine.reword,
    "POST /v1/pin": Engine.pin,
    "POST /v1/feedback": Engine.feedback,
    "POST /v1/forget": Engine.forget,
    "GET /v1/changes": Engine.changes,
    "POST /v1/undo": Engine.undo,
    "POST /v1/erase": Engine.erase,
    "POST /v1/ask": Engine.ask,
    "POST /v1/wiki/compile": Engine.compile_wiki,
    "POST /v1/wiki/lint": Engine.lint_wiki,
    "POST /v1/handoffs": Engine.hand_off,
    "GET /v1/pending": Engine.pending,
    "GET /v1/brief": Engine.brief,
    "POST /v1/offloads": Engine.offload,
    "GET /v1/offloads": Engine.offloads,
    "POST /v1/offloads/fetch": Engine.fetch,
    "GET /v1/loops": Engine.loops,
    "POST /v1/react": Engine.react,
    "GET /v1/rehearsals": Engine.rehearsals,
    "POST /v1/skills": Engine.export_skill,
    "POST /v1/journal": Engine.journal,
    "POST /v1/digest": Engine.digest,
    "POST /v1/imports": Engine.import_path,
    "POST /v1/imports/undo": Engine.undo_import,
    "POST /v1/watches": Engine.watch,
    "GET /v1/watches": Engine.watched,
    "POST /v1/watches/stop": Engine.unwatch,
    "POST /v1/exports": Engine.export,
    "POST /v1/backups": Engine.back_up,
    "POST /v1/restores": Engine.restore,
    "GET /v1/status": Engine.status,
    "POST /v1/reindex": Engine.reindex,
    "POST /v1/enrich": Engine.enrich,
    "POST /v1/reflect": Engine.reflect,
    "GET /v1/modes": Engine.modes,
    "GET /v1/stats": Engine.stats,
    "GET /v1/procedures": Engine.procedures,
    "GET /v1/tunings": Engine.tunings,
    "POST /v1/tunings/apply": Engine.apply_tuning,
    "POST /v1/tunings/try": Engine.try_tuning,
    "POST /v1/tunings/undo": Engine.undo_tuning,
    "GET /v1/corpus": Engine.corpus,
    "POST /v1/corpus/grade": Engine.grade,
    "POST /v1/models": Engine.train,
    "GET /v1/models": Engine.models,
    "GET /v1/model": Engine.model,
    "POST /v1/models/evaluate": Engine.evaluate,
    "GET /v1/hindsight": Engine.copies,
    "POST /v1/advice": Engine.advice,
    "POST /v1/audit": Engine.audit,
    "POST /v1/cypher": Engine.cypher,
    "POST /v1/tokens": Engine.create_token,
    "GET /v1/tokens": Engine.tokens,
    "POST /v1/tokens/revoke": Engine.revoke_token,
    "POST /v1/tools/call": call_tool,
}


class EventStream(StreamingResponse):
    """JSON Lines: any number of {"progress": …}, then one {"result": …} or {"error": …}."""

    media_type = "application/x-ndjson"

    def __init__(self, events: Iterator[BaseModel], status_code: int = 200) -> None:
        self._lines = _lines(events)
        super().__init__(self._lines, status_code)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """When the caller has gone, the work must end now, and not when it is collected as garbage."""
        try:
            await super().__call__(scope, receive, send)
        finally:
            await run_in_threadpool(self._lines.close)


@cache
def operation_routes() -> list[BaseRoute]:
    """They take a third of a second to build, and serve any app."""
    router = APIRouter()
    for route, operation in ROUTES.items():
        _add_route(router, route, operation)
    return router.routes


def _add_route(router: APIRouter, route: str, operation: Callable[..., Any]) -> None:
    method, path = route.split()
    signature = inspect.signature(operation)
    takes = next((each.annotation for each in list(signature.parameters.values())[1:]), None)
    streams = get_origin(signature.return_annotation) is Iterator

    async def check(request: Request, engine: EngineOf) -> None:
        """Before the fields are validated, so that whoever may not call it learns only that."""
        fields = await _fields(request, takes.model_fields if takes and method == "GET" else {})
        engine.permit(operation, fields.get("space", DEFAULT_SPACE) if isinstance(fields, dict) else None)

    def answer(engine: Engine, **request: BaseModel) -> Response:
        reply = operation(engine, *request.values())
        return EventStream(reply) if streams else Response(reply.model_dump_json(), media_type="application/json")

    given = {"engine": EngineOf} | (
        {"request": Annotated[takes, Query()] if method == "GET" else takes} if takes else {}
    )
    parameters = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=given[name]) for name in given]
    vars(answer)["__signature__"] = inspect.Signature(parameters)
    notes = " For the owner." * is_the_owners(operation) + " Streams its progress." * streams
    router.add_api_route(
        path,
        answer,
        methods=[method],
        name=operation.__name__,
        description=f"{inspect.getdoc(operation)}{notes}",
        dependencies=[Depends(check)],
        response_model=None if streams else signature.return_annotation,
        responses={status: {"model": FailureReply} for status in ("4XX", "5XX")},
        response_class=EventStream if streams else JSONResponse,
    )


async def _fields(request: Request, in_the_query: dict[str, Any]) -> object:
    """FastAPI ignores a stray parameter, and `POST /v1/memories?space=x` would then write to the default space."""
    is_get = request.method == "GET"
    if stray := sorted(request.query_params.keys() - in_the_query.keys()):
        remedy = "/openapi.json describes the routes." if is_get else "A POST takes its fields in the JSON body."
        raise InvalidInputError(f"This route takes no query parameter {stray[0]!r}.", remedy)
    if is_get or not (body := await request.body()):
        return dict(request.query_params)
    if "json" not in request.headers.get("content-type", ""):
        raise InvalidInputError("The body is not marked as JSON.", "Send `Content-Type: application/json`.")
    if body.count(b'":') - body.count(b'\\":') > MAX_REQUEST_KEYS:  # naming each unknown one would take many seconds
        raise InvalidInputError(f"The body has more than {MAX_REQUEST_KEYS:,} fields.", "Send it in parts.")
    with suppress(ValueError, RecursionError):  # reported with its position, where the body is read
        fields = await request.json()
        if body.count(b"[") + body.count(b"{") > MAX_REQUEST_DEPTH and depth_of(fields) > MAX_REQUEST_DEPTH:
            raise InvalidInputError(f"The body is nested more than {MAX_REQUEST_DEPTH} levels deep.")
        return fields
    return None


def _lines(events: Iterator[BaseModel]) -> Generator[str]:
    try:
        for event in events:
            kind = "progress" if isinstance(event, Progress) else "result"
            yield json.dumps({kind: event.model_dump(mode="json")}) + "\n"
    except Exception as error:  # noqa: BLE001 - the status line is sent, so this is the only way to tell
        yield json.dumps({"error": as_whyso_error(error).to_json()}) + "\n"
    finally:
        if isinstance(events, Generator):
            events.close()
