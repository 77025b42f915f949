"""The FastAPI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from fastapi import FastAPI, Response
from fastapi.responses import PlainTextResponse

from whyso.engine import Engine
from whyso.engine.parts import Parts
from whyso.model.errors import WhysoError
from whyso.model.text import InSpace
from whyso.model.tokens import AGENT
from whyso.service import dashboard
from whyso.service.auth import Authenticating, EngineOf
from whyso.service.failures import HANDLED, reply_with_failure
from whyso.service.limits import Limits, Rates
from whyso.service.metrics import Measuring, Metrics
from whyso.service.page_keys import PageKeys
from whyso.service.routes import operation_routes


def create_app(parts: Parts) -> FastAPI:
    settings, metrics = parts.settings, Metrics()

    @asynccontextmanager
    async def with_a_thread_for_each_request(_: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = settings.requests_at_once
        yield

    # No /docs page: it would load its scripts from the network.
    app = FastAPI(title="whyso", version=version("whyso"), openapi_url=None, lifespan=with_a_thread_for_each_request)
    app.state.parts = parts
    app.state.page_keys = PageKeys(lambda: parts.keyring.built_in["owner"])
    app.add_middleware(Authenticating, parts.keyring, app.state.page_keys, Rates(settings.requests_per_second))
    app.add_middleware(Limits, settings)
    app.add_middleware(Measuring, metrics, parts.upkeep)
    for kind in HANDLED:
        app.add_exception_handler(kind, reply_with_failure)
    app.routes.extend(operation_routes())
    app.include_router(dashboard.opening)
    app.include_router(dashboard.page)

    @app.get("/health")
    async def health(response: Response) -> dict[str, bool]:
        """Whether the service and its Neo4j answer; if Neo4j does not, with the status 503. Needs no token."""
        try:
            await asyncio.to_thread(parts.graph.pulse.check)  # the requests' own threads may all be waiting
        except WhysoError:  # `status` has the cause, for those with a token
            response.status_code = 503
            return {"ok": False}
        return {"ok": True}

    @app.get("/metrics", response_class=PlainTextResponse)
    def prometheus(_: EngineOf) -> PlainTextResponse:
        """Metrics, for Prometheus. Any token will do."""
        return PlainTextResponse(metrics.text(Engine(parts, AGENT).status(InSpace())))

    @app.get("/openapi.json", include_in_schema=False)
    def openapi() -> dict[str, Any]:
        return app.openapi()

    return app
