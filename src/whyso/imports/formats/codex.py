"""Codex's session logs. Each turn is in them twice, and is read from its event, where nothing is mixed in."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import zstandard

from whyso.hosts.codex import typed_words
from whyso.hosts.projects import LIVE_IDS, project_of
from whyso.imports.findings import Finding, LiveCopy, Record, Skip
from whyso.imports.formats.json_records import JsonObject, as_list, as_object, as_text, numbered_lines, object_on
from whyso.imports.source import SourceFile, SourceFolder
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError
from whyso.rules.redaction import redact_reply

_SOURCE = "codex"
_TELLING_TYPE = re.compile(
    r'\{[^{}\n]*"type"\s*:\s*"(?:session_meta|event_msg|response_item|turn_context)"[^{}\n]*"payload"\s*:'
    r'|\{\s*"payload"\s*:\s*\{[^\n]*"(?:cli_version|originator|base_instructions)"\s*:'
)
_ROLES = {"user_message": "user", "UserMessage": "user", "agent_message": "assistant", "AgentMessage": "assistant"}
_LONGEST_LINE = 100_000_000  # it may hold pictures
_FOLDERS = ("sessions", "archived_sessions")


def is_a_rollout(opening: str) -> bool:
    return _TELLING_TYPE.match(opening) is not None


def is_compressed(path: Path) -> bool:
    return path.name.endswith(".jsonl.zst")


def is_a_codex_home(folder: Path) -> bool:
    is_a_home = any((folder / name).exists() for name in ("config.toml", "auth.json", "history.jsonl"))
    return is_a_home and any(folder.glob("sessions/*/*/*/rollout-*"))


def read_codex_home(folder: SourceFolder) -> Iterator[Finding]:
    """Its skills and its list of prompts are not read: they are not the user's words, or repeat them."""
    for path in sorted(path for name in _FOLDERS for path in folder.path.glob(f"{name}/**/rollout-*")):
        if path.suffix == ".jsonl":
            yield from folder.read(path, read_codex)
        elif is_compressed(path) and not path.with_suffix("").exists():
            yield from folder.read(path, read_compressed, is_text=False)


def read_codex(source: SourceFile) -> Iterator[Finding]:
    with source.open() as file:
        yield from _Rollout(source).read(numbered_lines(file, _LONGEST_LINE))


def read_compressed(source: SourceFile) -> Iterator[Finding]:
    try:
        with zstandard.open(str(source.path), "rt", encoding="utf-8-sig", errors="replace") as file:
            yield from _Rollout(source).read(numbered_lines(file, _LONGEST_LINE))
    except zstandard.ZstdError as error:
        raise InvalidInputError(f"its compression is damaged ({error})") from error


class _Rollout:
    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._meta: JsonObject = {}
        self._folder = self._prompt = ""
        self._turns: list[list[Finding]] = [[]]  # each opens with a prompt; the first holds what came before any
        self._undone = 0
        self._last: tuple[str, str, object] | None = None

    def read(self, lines: Iterable[tuple[int, str]]) -> Iterator[Finding]:
        for number, text in lines:
            try:
                self._take(object_on(text, _LONGEST_LINE), number)
            except InvalidInputError as error:
                yield self._source.failure(number, error.message)
        if re.search("subagent|internal|^mcp$", str(self._meta.get("source"))) or self._meta.get("parent_thread_id"):
            yield Skip("runs with no person in them")
            return
        yield from [Skip("undone turns")] * self._undone
        yield from (finding for turn in self._turns for finding in turn)

    def _take(self, line: JsonObject, number: int) -> None:
        kind, payload = line.get("type"), as_object(line.get("payload"))
        if kind in ("session_meta", "turn_context"):
            self._meta = self._meta or (payload if kind == "session_meta" else {})  # a fork repeats its parent's
            self._folder = as_text(payload.get("cwd")) or self._folder
        elif kind == "event_msg" and payload.get("type") == "thread_rolled_back":
            for _ in range(
                min(turns, len(self._turns) - 1) if isinstance(turns := payload.get("num_turns"), int) else 0
            ):
                self._undone += len(self._turns.pop())
        elif kind == "event_msg":
            item = as_object(payload.get("item")) if payload.get("type") == "item_completed" else payload
            blocks = (as_text(as_object(block).get("text")) for block in as_list(item.get("content")))
            text = as_text(item.get("message")) or "\n".join(filter(None, blocks))
            if (role := _ROLES.get(as_text(item.get("type")))) and text.strip():
                last, self._last = self._last, (role, text, item["type"])
                if not last or last[:2] != (role, text) or last[2] == item["type"]:  # some logs have both forms
                    began = payload.get("started_at_ms")  # a fork's copy has a new timestamp, but keeps this
                    self._add(role, text, began / 1000 if isinstance(began, int) else line.get("timestamp"), number)

    def _add(self, role: str, text: str, at: object, number: int) -> None:
        source = self._source
        if role == "user":
            self._turns.append([])
            words = self._prompt = typed_words(text)
        else:
            words = redact_reply(text.strip(), self._prompt)
        if not words:
            self._turns[-1].append(
                Skip("prompts that no person typed" if role == "user" else "replies to private text")
            )
            return
        session = as_text(self._meta.get("id")) or source.path.name.partition(".")[0]
        place = {"project": project_of(self._folder), "metadata": {"cwd": self._folder} if self._folder else None}
        key = source.id_for(words, role, at)  # the same in a fork that repeats it
        message = source.message(words, id=key, source=_SOURCE, session=session, role=role, at=source.time(at), **place)
        live = LiveCopy("turn", live_ids=LIVE_IDS)
        self._turns[-1].append(Record(Incoming(message), source.name, number, has_unique_id=bool(at), live_copy=live))
