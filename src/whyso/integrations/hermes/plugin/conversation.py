"""What has been injected into one conversation, and which turns it has. It is kept on disk, as hashes only,
since Hermes makes a new provider whenever it resumes a conversation."""

import hashlib
import json
import sqlite3
import time
import uuid
from contextlib import closing
from pathlib import Path
from typing import Any

from .link import write_whole

_MOST_TURNS = 300
_DAYS_KEPT = 90


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:16]


class Conversation:
    def __init__(self, home: Path, space: str, session: str) -> None:
        self.session = session
        self._path = home / "conversations" / f"{fingerprint(f'{space} {session}')}.json"
        saved = json.loads(self._path.read_bytes() or b"{}") if self._path.exists() else {}
        # Each has an id, the fingerprints of its prompt, what was injected with it, and whether it was stored.
        self._turns: list[dict[str, Any]] = saved.get("turns", [])
        self._last_undone_row: int = saved.get("last_undone_row", 0)

    @property
    def seen(self) -> list[str]:
        return [shown for turn in self._turns for shown in turn["shown"]][-2000:]

    def begin_turn(self, prompt: str, shown: list[str]) -> str:
        turn = uuid.uuid4().hex
        self._turns.append({"id": turn, "prompts": [fingerprint(prompt)], "shown": shown, "is_stored": False})
        self._save()
        return turn

    def store_turn(self, prompt: str, as_recorded: str) -> str:
        """The id of the turn that began with this prompt."""
        begun = [turn for turn in self._turns if fingerprint(prompt) in turn["prompts"] and not turn["is_stored"]]
        if not begun:
            self.begin_turn(prompt, [])
        turn = (begun or self._turns)[-1]
        turn.update(is_stored=True, prompts=[fingerprint(prompt), fingerprint(as_recorded)])
        self._save()
        return str(turn["id"])

    def forget_injections(self) -> None:
        for turn in self._turns:
            turn["shown"] = []
        self._save()

    def undone_turns(self, database: Path | None, was_told: bool) -> list[str]:
        """Hermes does not say which turns /undo took, and its gateway says nothing at all. Its database knows."""
        rows = _undone_rows(database, self.session, self._last_undone_row) if database and self._turns else []
        undone = self._turns[-1:] if was_told and not rows else []
        for _, content in reversed(rows):
            matching = (t for t in reversed(self._turns) if fingerprint(content) in t["prompts"] and t not in undone)
            undone += list(matching)[:1]
        if rows or undone:
            self._turns = [turn for turn in self._turns if turn not in undone]
            self._last_undone_row = max([self._last_undone_row, *(row for row, _ in rows)])
            self._save()
        return [turn["id"] for turn in undone]

    def drop_old_ones(self) -> None:
        for path in self._path.parent.glob("*.json"):
            if time.time() - path.stat().st_mtime > _DAYS_KEPT * 86_400:
                path.unlink(missing_ok=True)

    def _save(self) -> None:
        del self._turns[:-_MOST_TURNS]
        write_whole(self._path, json.dumps({"turns": self._turns, "last_undone_row": self._last_undone_row}).encode())


def text_of(content: object) -> str:
    """A message's text, also where it has pictures."""
    if isinstance(content, str) and content.startswith("\0json:"):
        content = json.loads(content.removeprefix("\0json:"))
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content if isinstance(part, dict))
    return str(content or "")


def _undone_rows(database: Path, session: str, after: int) -> list[tuple[int, str]]:
    if not database.exists():
        return []
    with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True, timeout=0.5)) as connection:
        rows = connection.execute(
            "SELECT id, content FROM messages "
            "WHERE session_id = ? AND id > ? AND role = 'user' AND active = 0 AND compacted = 0 ORDER BY id",
            (session, after),
        )
        return [(row, text_of(content)) for row, content in rows]
