"""The exports of ChatGPT and Claude.ai, zipped or not. Of a conversation with edits, the branch that stands is read."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from whyso.imports.encoding import opening_of
from whyso.imports.findings import Finding, Notice, Record, Skip
from whyso.imports.formats.json_records import JsonObject, JsonStream, as_list, as_object, as_text, text_blocks
from whyso.imports.source import SourceFile
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError
from whyso.model.operations import ImportFailure, ImportRequest
from whyso.model.times import parse_time

_CITATION = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]")
_HIDDEN = ("is_visually_hidden_from_conversation", "is_thinking_preamble_message")
_ROLES = {"human": "user", "assistant": "assistant"}
_NAME = re.compile(r"conversations(?:-\d+)?\.json", re.IGNORECASE)
_INNER_ZIP = re.compile(r"(?i)(?:^|/)conversations_[^/]*\.zip$")
_TELLING_KEY = re.compile(r'"(?:mapping|current_node|chat_messages)"\s*:')

_MOST_EXPANSION = 200  # real exports expand about tenfold
_ALWAYS_ALLOWED_BYTES = 10_000_000
# The last are how zipfile refuses a password, a method of compression and a damaged name or offset.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, ValueError)


def path_to(leaf: str, parents: Mapping[str, str]) -> list[str]:
    """From the root. It ends where a parent is missing, or would come round again."""
    path: dict[str, None] = {}
    while leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(path)[::-1]


def newest_leaf(parents: Mapping[str, str], times: Mapping[str, object]) -> str:
    """Of those with the same time or none, the last in the file."""
    inner = set(parents.values())
    leaves = [node for node in parents if node not in inner] or list(parents)
    return max(reversed(leaves), key=lambda leaf: _seconds(times[leaf]), default="")


def _seconds(time: object) -> float:
    try:
        return parse_time(time).timestamp() if time else float("-inf")
    except ValueError:  # it is reported if its message is imported
        return float("-inf")


def _chatgpt_messages(conversation: JsonObject) -> Iterator[JsonObject]:
    nodes = {key: as_object(node) for key, node in as_object(conversation.get("mapping")).items()}
    messages = {key: as_object(node.get("message")) for key, node in nodes.items()}
    parents = {key: as_text(node.get("parent")) for key, node in nodes.items()}
    leaf = as_text(conversation.get("current_node"))
    if leaf not in nodes:
        leaf = newest_leaf(parents, {key: message.get("create_time") for key, message in messages.items()})
    session = conversation.get("conversation_id") or conversation.get("id")
    at, seq = conversation.get("create_time"), 0
    for key in path_to(leaf, parents):
        message = messages[key]
        role = as_text(as_object(message.get("author")).get("role")).lower()
        if role in ("user", "assistant") and _is_shown(message) and (text := _text(as_object(message.get("content")))):
            at = message.get("create_time") or at
            yield {"source": "chatgpt", "session": session, "id": key, "seq": seq, "role": role, "text": text, "at": at}
            seq += 1


def _is_shown(message: JsonObject) -> bool:
    is_hidden = any(as_object(message.get("metadata")).get(flag) for flag in _HIDDEN)
    return not is_hidden and message.get("recipient") in ("all", None)


def _text(content: JsonObject) -> str:
    if content.get("content_type") not in ("text", "multimodal_text"):
        return ""
    texts = (
        as_text(
            part["text"] if as_object(part).get("content_type") == "audio_transcription" and "text" in part else part
        )
        for part in as_list(content.get("parts"))
    )
    return _CITATION.sub("", "\n".join(filter(None, texts))).strip()


def _claude_messages(conversation: JsonObject) -> Iterator[JsonObject]:
    messages = [as_object(message) for message in as_list(conversation.get("chat_messages"))]
    if any(message.get("parent_message_uuid") for message in messages):
        by_id = {as_text(message.get("uuid")): message for message in messages}
        parents = {key: as_text(message.get("parent_message_uuid")) for key, message in by_id.items()}
        leaf = newest_leaf(parents, {key: message.get("created_at") for key, message in by_id.items()})
        messages = [by_id[key] for key in path_to(leaf, parents)]
    for seq, message in enumerate(messages):
        if role := _ROLES.get(as_text(message.get("sender")).lower()):
            # Where there are blocks, `text` also holds the model's thinking.
            text = "\n\n".join(text_blocks(message.get("content") or message.get("text"))).strip()
            place = {"source": "claude.ai", "session": conversation.get("uuid"), "id": message.get("uuid"), "seq": seq}
            yield place | {"role": role, "text": text, "at": message.get("created_at")}


def is_chat_export(name: str, opening: str) -> bool:
    return opening.startswith("[") and bool(_NAME.fullmatch(name) or _TELLING_KEY.search(opening))


def read_chat_export(source: SourceFile) -> Iterator[Finding]:
    with source.open() as file:
        for number, record in enumerate(JsonStream(file).array(), start=1):
            try:
                yield from _conversation(source, as_object(record), number)
            except InvalidInputError as error:
                yield source.failure(None, f"conversation {number:,}: {error.message}")


def _conversation(source: SourceFile, conversation: JsonObject, number: int) -> Iterator[Finding]:
    if conversation.get("is_do_not_remember") is True:
        yield Skip("conversations with memory switched off")
        return
    if not conversation.keys() & {"chat_messages", "uuid", "mapping", "conversation_id", "create_time"}:
        raise InvalidInputError("it is neither ChatGPT's nor Claude.ai's")
    is_claudes = "chat_messages" in conversation or "uuid" in conversation
    messages = [each for each in (_claude_messages if is_claudes else _chatgpt_messages)(conversation) if each["text"]]
    if not messages:
        yield Skip("conversations with no text")
    for fields in messages:
        try:
            if not fields["id"] or not fields["session"]:
                raise InvalidInputError("it has no id")
            yield Record(Incoming(source.message(**fields)), source.name, None)
        except InvalidInputError as error:
            yield source.failure(None, f"conversation {number:,}, message {fields['seq'] + 1}: {error.message}")


def read_zip(source: SourceFile) -> Iterator[Finding]:
    path, has_an_export = Path(str(source.path)), False
    try:
        with zipfile.ZipFile(path) as archive:
            room = max(_MOST_EXPANSION * path.stat().st_size, _ALWAYS_ALLOWED_BYTES)
            for finding in _read_archive(archive, source.name, source.request, room, is_inner=False):
                has_an_export = True
                yield finding
    except _DAMAGE as error:
        raise InvalidInputError(f"the zip is damaged, cut off or locked ({error}); download it again") from error
    if not has_an_export:
        raise InvalidInputError("the zip holds no ChatGPT or Claude.ai conversations; unpack it to import other files")


def _read_archive(
    archive: zipfile.ZipFile, name: str, request: ImportRequest, room: int, is_inner: bool
) -> Iterator[Finding]:
    """ChatGPT's Privacy Portal wraps the ordinary export, in one or more parts, in another zip."""
    inner = [] if is_inner else sorted(filter(_INNER_ZIP.search, archive.namelist()))
    members = inner or sorted(filter(_may_be_an_export, archive.namelist()))
    if sum(archive.getinfo(member).file_size for member in members) > room:
        raise InvalidInputError(f"it would expand more than {_MOST_EXPANSION}-fold; if you trust it, unpack it")
    for member in members:
        if inner:
            with archive.open(member) as file, zipfile.ZipFile(file) as part:
                yield from _read_archive(part, f"{name}/{member}", request, room // len(inner), is_inner=True)
        else:
            yield from _read_member(zipfile.Path(archive, member), f"{name}/{member}", request)


def holds_an_export(path: Path) -> bool:
    """By the names in it. A damaged zip is reported only if it is named itself."""
    with suppress(*_DAMAGE, OSError), zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if "conversations" in name.lower()]
        return any(_may_be_an_export(name) or _INNER_ZIP.search(name) for name in names)
    return False


def _may_be_an_export(member: str) -> bool:
    return member.lower().endswith(".json") and not member.rpartition("/")[2].startswith(".")


def _read_member(member: zipfile.Path, name: str, request: ImportRequest) -> Iterator[Finding]:
    try:
        encoding, doubt, opening = opening_of(member, request.encoding)
        if is_chat_export(member.name, opening):
            if doubt:
                yield Notice(f"{name} {doubt}.")
            yield from read_chat_export(SourceFile(member, name, request, encoding, opening))
    except InvalidInputError as error:
        yield ImportFailure(file=name, line=None, reason=error.message)
