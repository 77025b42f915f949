"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from fastapi import Depends, FastAPI
from fastapi.responses import PlainTextResponse

from whyso.engine.status import status_of
from whyso.engine.tokens import Keyring
from whyso.engine.wiring import Engine
from whyso.model.text import DEFAULT_SPACE
from whyso.service.auth import Authenticating, bearer_of, require_its_space
from whyso.service.dashboard import routes as dashboard
from whyso.service.failures import HANDLED, FailureReply, reply_with_failure
from whyso.service.limits import Limits, Rates
from whyso.service.metrics import Measuring, Metrics
from whyso.service.routes import (
    access,
    agents,
    beliefs,
    decisions,
    knowledge,
    memory,
    operations,
    reflection,
    refuse_stray_input,
    transfers,
)

_ROUTERS = (memory, beliefs, decisions, operations, transfers, reflection, agents, knowledge, access)


def create_app(engine: Engine, url: str) -> FastAPI:
    settings, metrics = engine.settings, Metrics()

    @asynccontextmanager
    async def with_a_thread_for_each_request(_: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = settings.requests_at_once
        yield

    # No /docs page: it would load its scripts from the network.
    app = FastAPI(title="whyso", version=version("whyso"), openapi_url=None, lifespan=with_a_thread_for_each_request)
    app.state.engine, app.state.url = engine, url
    app.state.keyring = Keyring(engine.graph, engine.home, settings)
    app.add_middleware(Authenticating, app.state.keyring, Rates(settings.requests_per_second))
    app.add_middleware(Limits, settings)
    app.add_middleware(Measuring, metrics, engine.upkeep)
    for kind in HANDLED:
        app.add_exception_handler(kind, reply_with_failure)
    for router in (*(module.router for module in _ROUTERS), dashboard.opening):
        app.include_router(
            router,
            prefix="/v1",
            dependencies=[Depends(bearer_of), Depends(refuse_stray_input), Depends(require_its_space)],
            responses={status: {"model": FailureReply} for status in ("4XX", "5XX")},
        )
    app.include_router(dashboard.page)

    @app.get("/health")
    async def health() -> dict[str, bool]:
        """Answers whenever the service is up. Needs no token."""
        return {"ok": True}

    @app.get("/metrics", dependencies=[Depends(bearer_of)], response_class=PlainTextResponse)
    def prometheus() -> PlainTextResponse:
        """Metrics, for Prometheus. Any token will do."""
        return PlainTextResponse(metrics.text(status_of(engine, url, DEFAULT_SPACE)))

    @app.get("/openapi.json", dependencies=[Depends(bearer_of)], include_in_schema=False)
    def openapi() -> dict[str, Any]:
        return app.openapi()

    return app
