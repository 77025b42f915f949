"""An agent's way to the service: requests over HTTP, and the spool for writes that must not wait.

Hooks must start fast, and the plugin gets a copy of this file, so it may import only the standard library and other
such files.
"""

import fcntl
import hashlib
import http.client
import json
import os
import threading
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlencode, urlsplit

from whyso.hosts.files import write_whole
from whyso.hosts.off_the_record import OffTheRecord
from whyso.rules.redaction import redact

Act = Literal["stored", "recalled"]

_SECONDS_BETWEEN_STARTS = 30
_LONGEST_TEXT = 400_000
_LONGEST_PROMPT = 20_000


class WhysoDownError(Exception):
    """No answer. Trying later may work."""


class WhysoRefusedError(Exception):
    """The service said no, and why."""


def mark_of(home: Path, agent: str, act: Act) -> Path:
    """An empty file, written each time that the agent does this."""
    return home / "agents" / f"{agent}.{act}"


def messages_of(key: str, text: str, **fields: Any) -> list[dict[str, Any]]:
    """Ready for the spool: none, one, or several if it is over the service's limit."""
    text, at = redact(text), datetime.now(UTC).isoformat()
    parts = [text[start : start + _LONGEST_TEXT] for start in range(0, len(text), _LONGEST_TEXT)]
    return [
        {"id": f"{key}:{number}" if number else key, "text": part, "at": at, **fields}
        for number, part in enumerate(parts)
        if part.strip()
    ]


class ServiceLink:
    def __init__(self, agent: str, options: dict[str, Any], may_be_owner: bool = False) -> None:
        """`options` has the data folder as `home`, the `cache`, and the `python` that whyso is installed in."""
        self._agent = agent
        self._may_be_owner = may_be_owner
        self.options = options
        self.home = Path(options["home"])
        self._idle: list[tuple[int, http.client.HTTPConnection]] = []  # each with the pid that it reaches
        self._started_at = float("-inf")
        self._not_before = float("-inf")
        self._starting = threading.Lock()

    def post(self, path: str, body: dict[str, Any], seconds: float, caller: str = "agent") -> dict[str, Any]:
        return self._request("POST", path, json.dumps(body).encode(), seconds, caller)

    def get(self, path: str, seconds: float, caller: str = "agent", **query: str) -> dict[str, Any]:
        return self._request("GET", f"{path}?{urlencode(query)}", None, seconds, caller)

    def recall(self, prompt: str, seconds: float, **fields: Any) -> dict[str, Any]:
        prompt = redact(prompt)  # first, or the cut could part a private stretch from its tag
        if len(prompt) > _LONGEST_PROMPT:
            prompt = f"{prompt[: _LONGEST_PROMPT // 2]}\n{prompt[-_LONGEST_PROMPT // 2 :]}"
        reply = self.post("/v1/recall", fields | {"query": prompt}, seconds)
        self.note("recalled")
        return reply

    def spool(self, space: str, action: str, **fields: Any) -> None:
        """Durable on return. The service takes it in, now or when it has started."""
        if action in ("add", "note", "tool") and self.is_paused:
            return
        entry = {"format": 1, "space": space, "action": action, **fields}
        text = json.dumps(entry, ensure_ascii=False).encode(errors="replace")
        write_whole(self.home / "spool" / f"{time.time_ns():020}-{os.urandom(4).hex()}.json", text, durably=True)
        if action == "add":
            self.note("stored")
        self.start()

    @property
    def is_paused(self) -> bool:
        return OffTheRecord(self.home).covers()

    def note(self, act: Act) -> None:
        write_whole(mark_of(self.home, self._agent, act), b"")

    def saved_profile(self, space: str) -> dict[str, Any] | None:
        path = self.home / "profiles" / f"{hashlib.sha256(space.encode()).hexdigest()[:32]}.json"
        return json.loads(path.read_bytes()) if path.exists() else None

    def start(self) -> None:
        """If it is down, start it without waiting. It outlives the agent."""
        with self._starting:
            if not self._service() and time.monotonic() - self._started_at >= _SECONDS_BETWEEN_STARTS:
                self._started_at = time.monotonic()
                self._bring_up(waits=False)

    def start_and_wait(self) -> None:
        if not self._service():
            self._bring_up(waits=True)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    def _bring_up(self, waits: bool) -> None:
        import subprocess

        # The agent's packages must not shadow whyso's.
        environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
        environment |= {"WHYSO_HOME": str(self.home), "WHYSO_CACHE": self.options["cache"]}
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._start_log.parent.mkdir(mode=0o700, exist_ok=True)
        with self._start_log.open("ab") as log:
            try:
                fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB * (not waits))  # the starter holds it until it ends
                log.truncate(0)
                starter = subprocess.Popen(
                    [self.options["python"], "-P", "-m", "whyso", "up"],
                    env=environment,
                    cwd=self.home,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                    start_new_session=True,
                )
            except BlockingIOError:  # a start is under way
                return
            except OSError as error:
                log.write(f"Error: {error}. Run `whyso connect {self._agent}` again.".encode())
                return
        if waits:
            starter.wait()
        else:
            threading.Thread(target=starter.wait, daemon=True).start()  # leaves no zombie under a long-lived agent

    @property
    def _start_log(self) -> Path:
        return self.home / "logs" / f"{self._agent}-start.log"

    def _why_down(self) -> str:
        log = self._start_log.read_text(errors="replace") if self._start_log.exists() else ""
        if "Error: " in log or "No module named" in log:
            return f"whyso could not start: {' '.join(log.rpartition('Error: ')[2].split())[-400:]}"
        return "whyso is starting, which takes some seconds."

    def _service(self) -> dict[str, Any] | None:
        """Checked each time, so that a token never goes to a stranger on a dead service's port."""
        try:
            record: dict[str, Any] = json.loads((self.home / "run" / "service.json").read_bytes())
            os.kill(record["pid"], 0)
            if (
                Path("/proc/self").exists()
                and b"whyso.service" not in Path(f"/proc/{record['pid']}/cmdline").read_bytes()
            ):
                return None
        except (OSError, ValueError):  # not running
            return None
        return record

    def _request(self, method: str, path: str, body: bytes | None, seconds: float, caller: str) -> dict[str, Any]:
        if not (service := self._service()):
            cause = self._why_down()
            self.start()
            raise WhysoDownError(cause)
        self._started_at = float("-inf")
        if time.monotonic() < self._not_before:
            raise WhysoDownError("whyso is busy.")
        try:
            token = (self.home / "tokens" / (caller if self._may_be_owner else "agent")).read_text().strip()
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            status, reply = self._exchange(service, (method, path, body, headers), max(seconds, 0.01))
        except TimeoutError as error:
            raise WhysoDownError("whyso did not answer in time.") from error
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise WhysoDownError(f"whyso did not answer ({type(error).__name__}).") from error
        if "error" not in reply:
            return dict(reply["result"]) if "result" in reply else reply
        message = f"{reply['error']['message']} {reply['error']['remedy'] or ''}".strip()
        raise WhysoDownError(message) if status >= 500 or status == 429 else WhysoRefusedError(message)

    def _exchange(
        self, service: dict[str, Any], request: tuple[str, str, bytes | None, dict[str, str]], seconds: float
    ) -> tuple[int, dict[str, Any]]:
        with self._starting:
            pid, connection = self._idle.pop() if self._idle else (None, None)
        if connection and connection.sock and pid == service["pid"]:
            connection.sock.settimeout(seconds)
        else:
            pid, connection = None, http.client.HTTPConnection(urlsplit(service["url"]).netloc, timeout=seconds)
        try:
            connection.request(*request)
            response = connection.getresponse()
            reply = json.loads(response.read().strip().rpartition(b"\n")[2])  # of a stream, its last event
        except BaseException as error:
            connection.close()
            if pid and isinstance(error, ConnectionError):  # the service had closed it while it lay idle
                return self._exchange(service, request, seconds)
            raise
        if (wait := response.getheader("Retry-After", "")).isdigit():
            self._not_before = time.monotonic() + int(wait)
        self._idle.append((service["pid"], connection))
        return response.status, reply
