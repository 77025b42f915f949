"""What has been injected into one conversation, and which turns it has. It is kept on disk, as hashes only,
since Hermes makes a new provider whenever it resumes a conversation."""

import json
import sqlite3
import time
import uuid
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whyso.hosts.files import write_whole
from whyso.hosts.hermes_words import undone_among
from whyso.rules.redaction import redact
from whyso.rules.unkept import has_private

from .history import History, drop_untaken, fingerprint

_MOST_TURNS = 300
_DAYS_KEPT = 90
_PROMPTS = "role = 'user' ORDER BY id"
_LATEST = "role IN ('user', 'assistant') AND active = 1 AND content <> '' ORDER BY id DESC LIMIT 4"


@dataclass
class Turn:
    id: str
    prompts: list[str]  # fingerprints: as the provider got it, and as Hermes recorded it
    shown: list[str]
    block: str  # the fingerprint of all that was injected with it
    place: int | None  # among the history's prompts; None outside Hermes's own loop
    is_stored: bool = False
    is_off_the_record: bool = False
    steers: int = 0  # how often the user spoke again during it
    statements: list[str] = field(default_factory=list)  # the keys of what its tool calls remembered


class Conversation:
    def __init__(self, home: Path, space: str, session: str) -> None:
        self.session = session
        self._path = home / "conversations" / f"{fingerprint(f'{space} {session}')}.json"
        saved = json.loads(self._path.read_bytes() or b"{}") if self._path.exists() else {}
        self._turns = [Turn(**turn) for turn in saved.get("turns", [])]
        self._last_undone_row: int = saved.get("last_undone_row", 0)
        self.has_heard_too_much: bool = saved.get("has_heard_too_much", False)  # any later reply may repeat it

    @property
    def seen(self) -> list[str]:
        return [shown for turn in self._turns for shown in turn.shown][-2000:]

    def follow(self, history: History, prompt: str) -> list[Turn]:
        """What has left the history may be injected again. Returns the turn that this prompt retries, if any."""
        for turn in self._turns:
            if turn.block and turn.block not in history.blocks:
                turn.shown = []
        last = self._turns[-1] if self._turns else None
        is_retry = last and _prompt_print(prompt) in last.prompts and last.place == history.prompts
        return [self._turns.pop()] if is_retry else []

    def begin_turn(
        self, prompt: str, shown: list[str], block: str = "", place: int | None = None, is_paused: bool = False
    ) -> Turn:
        self.has_heard_too_much |= is_paused or has_private(prompt)
        prints = [] if is_paused else [_prompt_print(prompt)]
        turn = Turn(uuid.uuid4().hex, prints, shown, block and fingerprint(block), place, is_off_the_record=is_paused)
        self._turns.append(turn)
        self.save()
        return turn

    def store_turn(self, prompt: str, as_recorded: str) -> Turn:
        """The turn that began with this prompt."""
        if self._turns and (last := self._turns[-1]).is_off_the_record and not last.is_stored:
            last.is_stored = True
            self.save()
            return last
        said = _prompt_print(prompt)
        begun = [turn for turn in self._turns if said in turn.prompts and not turn.is_stored]
        turn = begun[-1] if begun else self.begin_turn(prompt, [])
        turn.is_stored, turn.prompts = True, [said, _prompt_print(as_recorded)]
        self.save()
        return turn

    def forget_injections(self) -> None:
        for turn in self._turns:
            turn.shown, turn.place = [], None
        self.save()

    def undone_turns(self, database: Path | None, was_told: bool) -> list[Turn]:
        """Hermes does not say which turns /undo took, and its gateway says nothing at all. Its database knows."""
        prompts = _rows(database, self.session, _PROMPTS) if database and self._turns else []
        rows = [(row["id"], row["content"]) for row in undone_among(prompts) if row["id"] > self._last_undone_row]
        last = max((n for n, turn in enumerate(self._turns) if turn.is_stored or turn.place), default=0)
        undone = self._turns[last:] if was_told and not rows else []
        for _, content in reversed(rows):
            said = _prompt_print(content)
            matching = (t for t in reversed(self._turns) if said in t.prompts and t not in undone)
            undone += list(matching)[:1]
        if rows or undone:
            self._turns = [turn for turn in self._turns if turn not in undone]
            self._last_undone_row = max([self._last_undone_row, *(row for row, _ in rows)])
            self.save()
        return undone

    def last_exchange(self, database: Path) -> list[str]:
        """Of a conversation that is being resumed."""
        return [row["content"] for row in reversed(_rows(database, self.session, _LATEST))] if self._turns else []

    def drop_old_ones(self) -> None:
        for path in self._path.parent.glob("*.json"):
            if time.time() - path.stat().st_mtime > _DAYS_KEPT * 86_400:
                path.unlink(missing_ok=True)
        drop_untaken()

    def save(self) -> None:
        del self._turns[:-_MOST_TURNS]
        saved = {"turns": [vars(turn) for turn in self._turns], "last_undone_row": self._last_undone_row}
        write_whole(self._path, json.dumps(saved | {"has_heard_too_much": self.has_heard_too_much}).encode())


def _prompt_print(prompt: str) -> str:
    """A hash of the words around a PIN would let anyone test guesses at it."""
    return fingerprint(redact(prompt))


def distinct_name(home: Path, space: str, name: str, user: str) -> str:
    """The first member of a group to use a name keeps it. A namesake must not supersede what they said."""
    path = home / "speakers" / fingerprint(f"{space} {name.casefold()}")
    if not path.exists():
        write_whole(path, fingerprint(user).encode())
    return name if path.read_text() == fingerprint(user) else f"{name} {fingerprint(user)[:4]}"


def text_of(content: object) -> str:
    """A message's text, also where it has pictures."""
    if isinstance(content, str) and content.startswith("\0json:"):
        content = json.loads(content.removeprefix("\0json:"))
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content if isinstance(part, dict))
    return str(content or "")


def _rows(database: Path, session: str, which: str) -> list[dict[str, Any]]:
    if not database.exists():
        return []
    with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True, timeout=0.5)) as connection:
        connection.row_factory = sqlite3.Row  # its columns vary by release
        rows = connection.execute(f"SELECT * FROM messages WHERE session_id = ? AND {which}", (session,))
        return [dict(row) | {"content": text_of(row["content"])} for row in rows]
