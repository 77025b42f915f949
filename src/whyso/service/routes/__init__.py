"""The HTTP routes, and what they share."""

from typing import Annotated

from fastapi import Depends, Request

from whyso.service.engine import Engine


async def _engine(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


EngineOf = Annotated[Engine, Depends(_engine)]
