"""Whose token a request has, and how often it may be used."""

from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from whyso.engine import Engine
from whyso.graph.tokens import Keyring
from whyso.model.errors import AuthenticationError, PermissionDeniedError, WhysoError
from whyso.model.tokens import Bearer
from whyso.service.failures import reply_with_failure
from whyso.service.limits import Rates
from whyso.service.page_keys import DATA, PageKeys, is_of_the_page

_header = HTTPBearer(auto_error=False, description="From `tokens/` in the data folder, or from `whyso token create`.")


class Authenticating:
    """Middleware, since FastAPI reads a body before its dependencies run, and a stranger's should never be read."""

    def __init__(self, app: ASGIApp, keyring: Keyring, page_keys: PageKeys, rates: Rates) -> None:
        self._app = app
        self._keyring = keyring
        self._page_keys = page_keys
        self._rates = rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not _is_public(scope["method"], scope["path"]):
            request = Request(scope)
            try:
                request.state.bearer = await self._bearer(request)
            except (WhysoError, HTTPException) as refusal:
                await (await reply_with_failure(request, refusal))(scope, receive, send)
                return
        await self._app(scope, receive, send)

    async def _bearer(self, request: Request) -> Bearer:
        credentials, keyring = await _header(request), self._keyring
        secret = credentials.credentials if credentials else ""
        if is_of_the_page(secret):
            # Browsers say where a request comes from, and a page cannot make them lie.
            if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
                raise PermissionDeniedError("Another site's page may not use the dashboard's key.")
            return self._page_keys.bearer(secret, request.method, request.scope["path"])
        if not (bearer := keyring.built_in_bearer(secret) or await to_thread.run_sync(keyring.named_bearer, secret)):
            raise AuthenticationError(
                "The token is wrong, or has been revoked." if credentials else "A token is needed.",
                "Take one from the service's tokens/ folder or from `whyso token create`, "
                "and give it as the setting `token` or as `Authorization: Bearer`.",
            )
        self._rates.spend(bearer.name)
        return bearer


def _is_public(method: str, path: str) -> bool:
    """The dashboard's files hold nothing of anyone's."""
    return path == "/health" or (method == "GET" and path.startswith("/dashboard/") and not path.startswith(DATA))


async def _engine(request: Request, _: Annotated[object, Depends(_header)]) -> Engine:
    """Depending on the header is what puts it in the OpenAPI document."""
    return Engine(request.app.state.parts, request.state.bearer)


EngineOf = Annotated[Engine, Depends(_engine)]
