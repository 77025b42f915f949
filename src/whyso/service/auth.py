"""Two bearer tokens: the agent's, and the owner's, which can do more."""

import hmac
import secrets
from typing import Annotated, get_args

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from whyso.model.errors import AuthenticationError, PermissionDeniedError
from whyso.model.home import Caller, Home, write_private

_bearer = HTTPBearer(auto_error=False, description="From `tokens/agent` or `tokens/owner` in the data folder.")


def ensure_tokens(home: Home) -> dict[Caller, str]:
    tokens = {}
    for caller in get_args(Caller):
        path = home.token_file(caller)
        if not path.exists() or not path.read_text().strip():
            # The prefix lets redaction recognise it.
            write_private(path, f"whyso_{caller}_{secrets.token_hex(24)}")
        path.chmod(0o600)
        tokens[caller] = path.read_text().strip()
    return tokens


async def authenticate(
    request: Request, credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Caller:
    tokens: dict[Caller, str] = request.app.state.tokens
    for caller, token in tokens.items():
        if credentials and hmac.compare_digest(credentials.credentials.encode(), token.encode()):
            return caller
    raise AuthenticationError(
        "The token is wrong." if credentials else "A token is needed.",
        "Send `Authorization: Bearer` with the text of tokens/agent or tokens/owner in the data folder.",
    )


CallerOf = Annotated[Caller, Depends(authenticate)]


async def require_owner(caller: CallerOf) -> None:
    if caller != "owner":
        raise PermissionDeniedError("Only the owner may do this.", "Use the owner's token.")
