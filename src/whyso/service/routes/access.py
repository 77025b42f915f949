"""Named tokens. All for the owner."""

from fastapi import APIRouter, Depends, Request

from whyso.engine.tokens import Keyring
from whyso.model.tokens import RevokeRequest, Token, TokenRequest, Tokens
from whyso.service.auth import require_owner

router = APIRouter(dependencies=[Depends(require_owner)])


def _keyring(request: Request) -> Keyring:
    keyring: Keyring = request.app.state.keyring
    return keyring


@router.post("/tokens")
def create_token(wanted: TokenRequest, request: Request) -> Token:
    """Make a token with an agent's rights in some spaces. For the owner."""
    return _keyring(request).create(wanted)


@router.get("/tokens")
def list_tokens(request: Request) -> Tokens:
    """The named tokens, without their secrets. For the owner."""
    return _keyring(request).named()


@router.post("/tokens/revoke")
def revoke_token(wanted: RevokeRequest, request: Request) -> Tokens:
    """Revoke a named token, or replace `agent` or `owner` with a new one. For the owner."""
    _keyring(request).revoke(wanted.name)
    return _keyring(request).named()
