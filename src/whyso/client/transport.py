"""Requests to a service: a data folder's, which is started when it is down, or one elsewhere."""

import json
import random
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep
from typing import Any, NamedTuple, TypeVar

import httpx
from pydantic import BaseModel

from whyso.model.errors import SetupError, UnavailableError, error_from_json
from whyso.model.home import Caller, Home
from whyso.model.operations import Progress
from whyso.model.settings import Settings, load_settings
from whyso.runtime.downloads import OnProgress
from whyso.runtime.launcher import ensure_service

Reply = TypeVar("Reply", bound=BaseModel)

_ATTEMPTS = 3
_SECONDS = {"/v1/status": 30, "/v1/recall": 120, "/v1/profile": 120}  # for a service that is itself frozen
_LONGEST_WAIT = 900
_PATIENCE_SECONDS = 60  # with a service that asks us to come back later


class Remote(NamedTuple):
    """A service that runs elsewhere, and is not ours to start."""

    url: str
    token: str


class Transport:
    def __init__(
        self, home: Home, caller: Caller, on_progress: OnProgress | None, remote: Remote | None = None
    ) -> None:
        self._home = home
        self._caller = caller
        self._on_progress = on_progress
        self._remote = remote or _remote_in(load_settings(home))
        # No proxy may see the token. For plain HTTP, loading certificates would only cost time.
        trusted = ssl.create_default_context() if self._remote and self._remote.url.startswith("https") else False
        self._http = httpx.Client(trust_env=False, verify=trusted)

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, reply: type[Reply], **query: Any) -> Reply:
        with self._request("GET", path, params={k: v for k, v in query.items() if v is not None}) as response:
            return reply.model_validate_json(response.read())

    def post(self, path: str, body: BaseModel | None, reply: type[Reply]) -> Reply:
        with self._request("POST", path, json=body and body.model_dump(mode="json", exclude_none=True)) as response:
            return reply.model_validate_json(response.read())

    def follow(self, path: str, body: BaseModel | None, reply: type[Reply]) -> Reply:
        """Post to a route that streams its progress."""
        with self._request("POST", path, json=body and body.model_dump(mode="json")) as response:
            for event in map(json.loads, response.iter_lines()):
                if "error" in event:
                    raise error_from_json(event["error"])
                if "result" in event:
                    return reply.model_validate(event["result"])
                if self._on_progress:
                    self._on_progress(Progress(**event["progress"]))
        raise self._lost("it stopped before it had finished")

    @contextmanager
    def _request(self, method: str, path: str, **content: Any) -> Iterator[httpx.Response]:
        try:
            response = self._send_when_welcome(method, path, content)
            try:
                if response.is_error:
                    response.read()
                    is_ours = response.headers.get("content-type") == "application/json"
                    raise (error_from_json(response.json()["error"]) if is_ours else self._lost(response.reason_phrase))
                yield response
            finally:
                response.close()
        except httpx.TransportError as error:
            raise self._lost(type(error).__name__) from error

    def _send_when_welcome(self, method: str, path: str, content: dict[str, Any]) -> httpx.Response:
        deadline = monotonic() + _PATIENCE_SECONDS
        while True:
            response = self._send(method, path, content)
            wait = response.headers.get("retry-after", "") if response.status_code in (429, 503) else ""
            if not wait.isdigit() or monotonic() + int(wait) > deadline:
                return response
            response.close()
            sleep(int(wait) + random.random())  # or all that were turned away would return together

    def _send(self, method: str, path: str, content: dict[str, Any], attempts: int = _ATTEMPTS) -> httpx.Response:
        # Looked up each time, so that the token never goes to a stranger on a dead service's port.
        url = (self._remote or ensure_service(self._home, self._on_progress)).url + path
        headers = {"Authorization": f"Bearer {self._token()}"}
        timeout = httpx.Timeout(_SECONDS.get(path, _LONGEST_WAIT), connect=10)
        request = self._http.build_request(method, url, headers=headers, timeout=timeout, **content)
        try:
            return self._http.send(request, stream=True)
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            if attempts == 1:
                raise
        sleep(0.2)
        return self._send(method, path, content, attempts - 1)  # safe: every write is idempotent

    def _token(self) -> str:
        if self._remote:
            return self._remote.token
        path = self._home.token_file(self._caller)
        try:
            return path.read_text().strip()
        except OSError as error:
            raise SetupError(
                f"Cannot read {path}: {error.strerror}.",
                "`whyso down`, then `whyso up`, replaces a missing token.",
            ) from error

    def _lost(self, cause: str) -> UnavailableError:
        where = f"It should be at {self._remote.url}." if self._remote else f"Its log is {self._home.service_log}."
        return UnavailableError(
            f"The service did not answer ({cause}).",
            f"Try again: what it acknowledged is stored. {where}",
        )


def _remote_in(settings: Settings) -> Remote | None:
    return Remote(settings.url, settings.token.get_secret_value()) if settings.url and settings.token else None
