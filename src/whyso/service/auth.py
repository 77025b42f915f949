"""What a request's token lets it do: in which spaces, with whose rights, and how often."""

from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from whyso.engine.tokens import Bearer, Keyring
from whyso.model.errors import AuthenticationError, PermissionDeniedError, WhysoError
from whyso.model.home import Caller
from whyso.model.text import DEFAULT_SPACE
from whyso.service.failures import reply_with_failure
from whyso.service.limits import Rates

_header = HTTPBearer(auto_error=False, description="From `tokens/` in the data folder, or from `whyso token create`.")


class Authenticating:
    """Middleware, since FastAPI reads a body before its dependencies run, and a stranger's should never be read."""

    def __init__(self, app: ASGIApp, keyring: Keyring, rates: Rates) -> None:
        self._app = app
        self._keyring = keyring
        self._rates = rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The dashboard's key is in its path.
        if scope["type"] == "http" and scope["path"] != "/health" and not scope["path"].startswith("/dashboard/"):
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
        if not (bearer := keyring.built_in_bearer(secret) or await to_thread.run_sync(keyring.named_bearer, secret)):
            raise AuthenticationError(
                "The token is wrong, or has been revoked." if credentials else "A token is needed.",
                "Take one from the service's tokens/ folder or from `whyso token create`, "
                "and give it as the setting `token` or as `Authorization: Bearer`.",
            )
        self._rates.spend(bearer.name)
        return bearer


async def bearer_of(request: Request, _: Annotated[object, Depends(_header)]) -> Bearer:
    """Depending on the header is what puts it in the OpenAPI document."""
    bearer: Bearer = request.state.bearer
    return bearer


BearerOf = Annotated[Bearer, Depends(bearer_of)]


async def require_its_space(request: Request, bearer: BearerOf) -> None:
    """Every route that an agent may call works in one space, which it names in the same way."""
    if bearer.is_limited:
        fields = (
            await request.json() if request.method != "GET" and await request.body() else dict(request.query_params)
        )
        space = fields.get("space", DEFAULT_SPACE) if isinstance(fields, dict) else None
        if not isinstance(space, str) or not bearer.may_use(space):
            raise PermissionDeniedError(
                "This token is for other spaces.", "Name one of its own as `space`, or with --space."
            )


async def _caller(bearer: BearerOf) -> Caller:
    return bearer.caller


CallerOf = Annotated[Caller, Depends(_caller)]


async def require_owner(caller: CallerOf) -> None:
    if caller != "owner":
        raise PermissionDeniedError("Only the owner may do this.", "Use the owner's token.")
