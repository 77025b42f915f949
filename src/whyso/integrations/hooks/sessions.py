"""What the hooks know of a conversation between one event and the next. It holds no words, only hashes."""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from whyso.hosts.files import write_whole

_MOST_SEEN = 2000
_DAYS_KEPT = 90
# What each agent puts in the environment of the commands that it runs.
_OF_HERMES = ("HERMES_SESSION_ID", "HERMES_SESSION_KEY")
_OF_THE_OTHERS = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CURSOR_CONVERSATION_ID")


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class Session:
    def __init__(self, home: Path, session: str) -> None:
        self._path = _path(home, session)
        saved = json.loads(self._path.read_bytes() or b"{}") if self._path.exists() else {}
        self.seen: list[str] = saved.get("seen", [])  # the fingerprints of the lines that it was given
        self.has_the_profile: bool = saved.get("has_the_profile", False)
        self.turns: int = saved.get("turns", 0)
        self.unanswered: str = saved.get("unanswered", "")  # the fingerprint of the last prompt
        self.was_a_command: bool = saved.get("was_a_command", False)  # the last prompt, and to whyso
        self.began: float = saved.get("began", 0)
        self.has_heard_too_much: bool = saved.get("has_heard_too_much", False)  # any later reply may repeat it
        self.transcript_read: int | None = saved.get("transcript_read")  # in bytes
        self.told: str = saved.get("told", "")  # the trouble that the user knows of

    def save(self) -> None:
        fields = {name: value for name, value in vars(self).items() if name != "_path"}
        write_whole(self._path, json.dumps(fields | {"seen": self.seen[-_MOST_SEEN:]}).encode())

    def drop_old_ones(self) -> None:
        for path in self._path.parent.glob("*.json"):
            with suppress(FileNotFoundError):  # another hook was first
                if time.time() - path.stat().st_mtime > _DAYS_KEPT * 86_400:
                    path.unlink()


def is_an_agents_shell(home: Path, environment: Mapping[str, str] = os.environ, but: str = "") -> bool:
    """That of Hermes, or of a conversation that this memory's hooks have seen, other than `but`."""
    sessions = {environment.get(name) or but for name in _OF_THE_OTHERS} - {but}
    return any(map(environment.get, _OF_HERMES)) or any(_path(home, each).exists() for each in sessions)


def is_run_by_an_agent(home: Path, session: str) -> bool:
    """Its prompts are then a model's words."""
    environment = dict(os.environ)
    # Claude Code overwrites its own variable for its hooks, so that one is read as its process was started with it.
    environment.pop("CLAUDE_CODE_SESSION_ID", None)
    if (process := environment.get("CLAUDE_PID", "")).isdigit():
        with suppress(OSError):  # there is no /proc
            entries = Path(f"/proc/{process}/environ").read_text(errors="replace").split("\0")
            environment |= dict(entry.partition("=")[::2] for entry in entries)
    return is_an_agents_shell(home, environment, but=session)


def _path(home: Path, session: str) -> Path:
    return home / "agents" / "sessions" / f"{fingerprint(session)}.json"
