"""Hermes's conversations, from its database or its export: whose they are, and what a person really said."""

import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from whyso.hosts.hermes_spaces import audience_of, is_shared
from whyso.hosts.hermes_words import (
    LARGEST_FILE,
    attached_paths,
    has_a_file,
    is_switched_off,
    typed_in,
    undone_among,
    user_words,
)
from whyso.imports.findings import Finding, LiveCopy, Record, Skip
from whyso.imports.formats.json_records import JsonObject, as_list, as_object, as_text
from whyso.imports.formats.markdown import within_limit
from whyso.imports.source import SourceFile
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError
from whyso.model.text import DEFAULT_SPACE
from whyso.rules.framing import without_frames
from whyso.rules.redaction import redact_reply

log = logging.getLogger(__name__)

SOURCE = "hermes"
_OWN_IDS = "said:"
_NO_PERSON = ("cron", "subagent", "curator", "tool", "kanban")
_SUMMARY = re.compile(
    r"\s*(?:\[PRIOR CONTEXT[^\]]*\](?P<before>.*?)\[END OF PRIOR CONTEXT|\[CONTEXT (?:COMPACTION|SUMMARY))"
    r"(?:.*--- END OF CONTEXT SUMMARY[^\n]*---(?P<after>.*))?",
    re.DOTALL,
)
_OBSERVED = re.compile(r"\[([^\]|\n]{1,200})(?:\|[^\]\n]*)?\]\s")


@dataclass(frozen=True)
class Profile:
    name: str = "default"
    owners: tuple[str, ...] = ()
    is_asked_for: bool = True  # rather than found in the home that was

    def owners_space(self, source: SourceFile) -> str | None:
        """The plugin's, so that it goes on from what was imported."""
        has_its_own = self.name != "default" and (source.request.space == DEFAULT_SPACE or not self.is_asked_for)
        return source.space_of(audience_of({}, self.name, ()).space) if has_its_own else None


@dataclass(frozen=True)
class Conversation:
    session: JsonObject
    messages: list[JsonObject]
    line: int | None = None


@dataclass(frozen=True)
class _Turn:
    role: str
    text: str
    row: JsonObject
    has_a_summary: bool

    @property
    def key(self) -> int:
        return hash((self.role, self.text))


def read_conversations(
    source: SourceFile, profile: Profile, conversations: Callable[[], Iterable[Conversation]]
) -> Iterator[Finding]:
    """It goes through them twice, since a conversation may begin with copies from one that comes later."""
    said = {
        str(each.session.get("id")): (each.session.get("parent_session_id"), _keys(each)) for each in conversations()
    }
    for each in conversations():
        inherited = Counter[int]()
        parent, met = str(each.session.get("parent_session_id")), {str(each.session.get("id"))}
        while parent in said and parent not in met:
            met.add(parent)
            inherited |= said[parent][1]
            parent = str(said[parent][0])
        yield from _read_one(source, profile, each, inherited)


def _read_one(
    source: SourceFile, profile: Profile, conversation: Conversation, inherited: Counter[int]
) -> Iterator[Finding]:
    session, chat = conversation.session, _chat(conversation.session)
    if chat["platform"] in _NO_PERSON or _decoded(session.get("model_config")).get("_delegate_from"):
        yield Skip("runs with no person in them")
        return
    audience = audience_of(chat, profile.name, (*profile.owners, *source.request.owners))
    if audience.is_anonymous:
        yield Skip("conversations with no known person")
        return
    is_as_in_the_plugin = source.request.space == audience.owners_space
    space = audience.space if is_as_in_the_plugin else source.space_of(audience.space)
    space_or_owners = profile.owners_space(source) if audience.is_owner_alone else space
    turns = list(_turns(conversation))
    copies, prompt = _copies(turns, inherited), ""
    for place, turn in enumerate(turns):
        speaker, words = _words(turn, chat, audience.is_group, Path(str(source.path)).parent)
        if turn.role == "user":
            prompt = turn.text
        elif prompt:
            words = redact_reply(words, prompt)
        if place in copies or is_switched_off(turn.row):
            yield from [Skip("copies made by compression" if place in copies else "undone turns")] * bool(words)
            continue
        if not words and has_a_file(turn.text):
            yield Skip("attached files with no words that are surely a person's")
        try:
            for _, part in within_limit([(0, words)]):
                key = _OWN_IDS + source.id_for(part, session.get("id"), turn.role)
                fields = {"role": turn.role, "speaker": speaker, "at": source.time(turn.row.get("timestamp"))}
                message = source.message(part, source=SOURCE, session=session.get("id"), id=key, **fields)
                record = Record(Incoming(message), source.name, conversation.line, space_or_owners)
                yield replace(record, live_copy=LiveCopy("turn", _OWN_IDS))
        except InvalidInputError as error:
            yield source.failure(conversation.line, f"message {turn.row.get('id')}: {error.message}")


def _chat(session: JsonObject) -> JsonObject:
    """In the names that Hermes gives its plugins."""
    known = {key: value for key, value in session.items() if value and isinstance(value, str | int)}
    chat = {key: str(value) for key, value in (_decoded(session.get("origin_json")) | known).items() if value}
    platform = chat.get("source", "cli").lower()
    return chat | {"platform": platform, "session_id": chat.get("id"), "gateway_session_key": chat.get("session_key")}


def _turns(conversation: Conversation) -> Iterator[_Turn]:
    undone = set(map(id, undone_among(conversation.messages)))
    for row in (row for row in conversation.messages if not is_switched_off(row) or id(row) in undone):
        if (role := as_text(row.get("role")).lower()) in ("user", "assistant"):
            text = without_frames(_text_of(row.get("content")))
            text = typed_in(text, row.get("display_kind")) if role == "user" and not _SUMMARY.match(text) else text
            if summary := _SUMMARY.match(text):  # Hermes may merge it with a real turn
                text = without_frames(summary["before"] or summary["after"] or "")
            if text or summary:
                yield _Turn(role, text, row, bool(summary))


def _keys(conversation: Conversation) -> Counter[int]:
    return Counter(turn.key for turn in _turns(conversation))


def _copies(turns: list[_Turn], inherited: Counter[int]) -> set[int]:
    """Compression writes earlier turns again on both sides of its summary, and a branch begins with its parent's."""
    runs = [(0, 1)] * bool(inherited)
    for place, (before, turn) in enumerate(pairwise(turns), start=1):
        runs += [(place, 1)] * bool(before.row.get("compacted") and not turn.row.get("compacted"))
    for place in (place for place, turn in enumerate(turns) if turn.has_a_summary):
        runs += [(place, -1), (place + 1, 1)]
    copies: set[int] = set()
    seen, times_said = inherited.copy(), []
    for turn in turns:
        times_said.append(seen[turn.key])
        seen[turn.key] += 1
    for place, step in runs:
        originals: dict[int, int] = {}  # each is copied once in a run, so words that are really said again end it
        while 0 <= place < len(turns):
            turn = turns[place]
            if turn.text and not originals.setdefault(turn.key, times_said[place]):
                break
            originals[turn.key] = originals.get(turn.key, 0) - 1
            copies.add(place)
            place += step
    return copies


def _words(turn: _Turn, chat: JsonObject, is_group: bool, hermes_home: Path) -> tuple[str | None, str]:
    if turn.role == "assistant":
        return None, turn.text
    if turn.row.get("observed") and (sender := _OBSERVED.match(turn.text)):
        return sender[1], turn.text[sender.end() :].strip()
    # A file's last line break tells that nothing was typed after it, and `turn.text` has lost that.
    text = turn.text + "\n" * _text_of(turn.row.get("content")).endswith("\n")
    files = map(_attached, attached_paths(text, hermes_home))
    name, words = user_words(text, is_group and is_shared(chat), bool(chat.get("user_id")), files)
    if not is_group:
        return None, words
    return (name if is_shared(chat) else chat.get("user_name") or chat.get("user_id")) or "someone", words


def _attached(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size <= LARGEST_FILE else b""
    except OSError as error:
        log.warning("An attached file could not be read: %s", error.strerror)
        return b""


def _text_of(content: object) -> str:
    if isinstance(content, str) and content.startswith("\0json:"):
        content = _loaded(content.removeprefix("\0json:"))
    return as_text(content) or "\n".join(filter(None, (as_text(as_object(p).get("text")) for p in as_list(content))))


def _decoded(value: object) -> JsonObject:
    return as_object(_loaded(value) if isinstance(value, str) else value)


def _loaded(text: str) -> object:
    with suppress(ValueError, RecursionError):  # Hermes itself reads on without it
        return json.loads(text)
    return None
