"""Who a token belongs to. The agent's and the owner's are files; named ones are hashes in the graph."""

import hashlib
import hmac
import secrets
from typing import get_args

from whyso.graph.connection import Graph
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.model.home import Caller, Home, write_private
from whyso.model.settings import Settings
from whyso.model.tokens import Bearer, Token, TokenRequest, Tokens

_CALLERS: tuple[Caller, ...] = get_args(Caller)
_NAMED = "whyso_token_"  # the prefix lets redaction recognise it


class Keyring:
    def __init__(self, graph: Graph, home: Home, settings: Settings) -> None:
        self._graph = graph
        self._home = home
        self._given = {"agent": settings.agent_token, "owner": settings.owner_token}
        self.built_in: dict[Caller, str] = {}
        for caller in _CALLERS:
            path, given = home.token_file(caller), self._given[caller]
            saved = path.read_text().strip() if path.exists() else ""
            self._keep(caller, given.get_secret_value() if given else saved or _new(f"whyso_{caller}_"))

    def built_in_bearer(self, secret: str) -> Bearer | None:
        own = (
            caller for caller, token in self.built_in.items() if hmac.compare_digest(secret.encode(), token.encode())
        )
        return next((Bearer(caller, caller) for caller in own), None)

    def named_bearer(self, secret: str) -> Bearer | None:
        """It is looked up each time, so a revocation holds at once, on every replica."""
        rows = self._graph.run("tokens/find", hash=_hash(secret)) if secret.startswith(_NAMED) else []
        return Bearer(rows[0]["name"], "agent", tuple(rows[0]["spaces"])) if rows else None

    def create(self, request: TokenRequest) -> Token:
        secret, now = _new(_NAMED), self._graph.now()
        fields = {"name": request.name, "spaces": request.spaces, "hash": _hash(secret), "now": now.isoformat()}
        if request.name in _CALLERS or not self._graph.run("tokens/create", **fields)[0]["is_new"]:
            raise InvalidInputError(
                f"There is a token called {request.name} already.", "Revoke it, or choose another name."
            )
        return Token(name=request.name, spaces=request.spaces, created_at=now, secret=secret)

    def named(self) -> Tokens:
        return Tokens(tokens=[Token(**row) for row in self._graph.run("tokens/find", hash=None)])

    def revoke(self, name: str) -> None:
        """The agent's or the owner's is replaced by a new one."""
        if caller := next((each for each in _CALLERS if each == name), None):
            if self._given[caller]:
                raise InvalidInputError(
                    f"That token comes from the setting {name}_token.", "Change it there, and restart."
                )
            self._keep(caller, _new(f"whyso_{caller}_"))
        elif not self._graph.run("tokens/revoke", name=name)[0]["revoked"]:
            raise NotFoundError(f"There is no token called {name}.", "`whyso token list` shows them.")

    def _keep(self, caller: Caller, token: str) -> None:
        path = self._home.token_file(caller)
        if not path.exists() or path.read_text() != token:
            write_private(path, token)
        path.chmod(0o600)
        self.built_in[caller] = token


def _new(prefix: str) -> str:
    return prefix + secrets.token_hex(24)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
