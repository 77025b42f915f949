"""The HTTP routes, and what they share."""

import inspect
import json
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Query, Request

from whyso.engine.wiring import Engine
from whyso.model.errors import InvalidInputError
from whyso.model.text import MAX_REQUEST_DEPTH, depth_of


async def _engine(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


EngineOf = Annotated[Engine, Depends(_engine)]
PageSize = Annotated[int, Query(ge=1, le=1000)]


def _check_depth(body: bytes) -> None:
    with suppress(ValueError, RecursionError):  # reported with its position, where the body is read
        if depth_of(json.loads(body)) > MAX_REQUEST_DEPTH:
            raise InvalidInputError(f"The body is nested more than {MAX_REQUEST_DEPTH} levels deep.")


async def refuse_stray_input(request: Request) -> None:
    """FastAPI ignores these, and `POST /v1/memories?space=x` would then write to the default space."""
    if request.method == "GET":
        accepted = inspect.signature(request.scope["endpoint"]).parameters.keys()
        remedy = "/openapi.json describes the routes."
    else:
        accepted, remedy = {}.keys(), "A POST takes its fields in the JSON body."
        if await request.body() and "json" not in request.headers.get("content-type", ""):
            raise InvalidInputError("The body is not marked as JSON.", "Send `Content-Type: application/json`.")
        if (body := await request.body()).count(b"[") + body.count(b"{") > MAX_REQUEST_DEPTH:
            _check_depth(body)
    if stray := sorted(request.query_params.keys() - accepted):
        raise InvalidInputError(f"This route takes no query parameter {stray[0]!r}.", remedy)
