"""The dashboard's keys. `whyso dashboard` hands out a ticket, which the page trades, once, for a key."""

import hmac
import secrets
import threading
import time
from collections.abc import Callable
from typing import Literal

from whyso.model.errors import AuthenticationError, PermissionDeniedError
from whyso.model.tokens import Bearer

Kind = Literal["ticket", "key"]

UNLOCK, DATA = "/dashboard/unlock", "/dashboard/data/"
_PREFIX = "whyso_page_"
_SECONDS: dict[Kind, int] = {"ticket": 10 * 60, "key": 12 * 3600}
# All that the page does. It can read no file, make no token and run no query.
_READS = ("facts", "memories", "spaces", "review", "changes", "told", "loops")
_POSTS = (
    "facts", "profile", "approve", "reject", "correct", "reword", "pin", "feedback", "forget", "undo", "erase", "react",
)  # fmt: skip
_ROUTES = {f"GET /v1/{name}" for name in _READS} | {f"POST /v1/{name}" for name in _POSTS}
_THE_PAGE = Bearer("dashboard", "owner")


def is_of_the_page(secret: str) -> bool:
    return secret.startswith(_PREFIX)


class PageKeys:
    """They are signed with the owner's token, so they outlast a restart, and end when that token is replaced."""

    def __init__(self, owners_token: Callable[[], str], clock: Callable[[], float] = time.time) -> None:
        self._owners_token = owners_token
        self._clock = clock
        self._started = int(clock())
        self._spent: dict[str, int] = {}  # with the expiry of each
        self._spending = threading.Lock()

    def issue(self, kind: Kind) -> str:
        return self._signed(kind, f"{int(self._clock()) + _SECONDS[kind]}_{secrets.token_hex(8)}")

    def bearer(self, secret: str, method: str, path: str) -> Bearer:
        kind: Kind = "ticket" if path == UNLOCK else "key"
        body = "_".join(secret.removeprefix(_PREFIX).split("_")[:2])
        is_ours = hmac.compare_digest(secret.encode(), self._signed(kind, body).encode())
        if not is_ours or (expiry := int(body.partition("_")[0])) < self._clock():
            raise AuthenticationError("The page's key is wrong, or has expired.", "`whyso dashboard` gives a new one.")
        if kind == "ticket":
            self._spend(secret, expiry)
        elif f"{method} {path}" not in _ROUTES and not path.startswith(DATA):
            raise PermissionDeniedError("The page's key does not open this.", "Use the owner's token.")
        return _THE_PAGE

    def _spend(self, ticket: str, expiry: int) -> None:
        with self._spending:
            if (
                ticket in self._spent or expiry - _SECONDS["ticket"] < self._started
            ):  # it may have been, before a restart
                raise AuthenticationError("This address has been used already.", "`whyso dashboard` gives a new one.")
            self._spent = {each: end for each, end in self._spent.items() if end >= self._clock()} | {ticket: expiry}

    def _signed(self, kind: Kind, body: str) -> str:
        signature = hmac.new(self._owners_token().encode(), f"dashboard {kind} {body}".encode(), "sha256")
        return f"{_PREFIX}{body}_{signature.hexdigest()[:32]}"
