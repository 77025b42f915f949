"""A Claude Code transcript. It is read in file order, which keeps rewound turns but survives broken chains."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from whyso.hosts.claude_code import ToolCalls, recorded_words
from whyso.hosts.projects import LIVE_IDS, project_of
from whyso.imports.findings import Finding, LiveCopy, Record, Skip
from whyso.imports.folders import files_under, is_markdown
from whyso.imports.formats.json_records import JsonObject, as_object, as_text, numbered_lines, object_on, text_blocks
from whyso.imports.source import SourceFile, SourceFolder
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError
from whyso.model.memories import Message
from whyso.rules.identity import digest
from whyso.rules.redaction import redact, redact_reply

_TELLING_KEY = re.compile(
    r'(?<!\\)"(?:parentUuid|leafUuid)"\s*:|"type"\s*:\s*"(?:file-history-snapshot|queue-operation)"'
)
_TYPE_AND_SESSION = re.compile(r'\{\s*"type"\s*:\s*"(?!user"|assistant"|message")[^\n]*"sessionId"\s*:')
_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
_OF_A_PERSON = (None, "human")  # kinds of origin


def is_claude_code(opening: str) -> bool:
    return opening.startswith("{") and bool(_TELLING_KEY.search(opening) or _TYPE_AND_SESSION.match(opening))


def is_side_file(path: Path) -> bool:
    """What agents and tools wrote, in the folder beside a transcript."""
    return any(
        folder.name in ("subagents", "tool-results") and Path(f"{folder.parent}.jsonl").exists()
        for folder in path.parents
    )


def is_claude_codes_folder(folder: Path) -> bool:
    """Its home, the folder of all projects, or that of one, which is named after a path."""
    projects = [folder, *folder.glob("-*"), *folder.glob("projects/-*")]
    return any(each.name.startswith("-") and any(each.glob("*.jsonl")) for each in projects)


def read_claude_codes_folder(folder: SourceFolder) -> Iterator[Finding]:
    """The notes, plans and pastes beside the transcripts carry no time or project, so no pause could cover them."""
    top = folder.path / "projects" if (folder.path / "projects").is_dir() else folder.path
    for path in (path for path in files_under(top, []) if not is_side_file(path)):
        if path.suffix == ".jsonl":
            yield from folder.read(path, read_claude_code)
        elif is_markdown(path) and folder.wants(path):
            yield Skip("notes that Claude Code wrote (`--as notes` reads them)")


def read_claude_code(source: SourceFile) -> Iterator[Finding]:
    queued, prompt, calls, project = "", "", ToolCalls(), cache(project_of)
    with source.open() as file:
        for number, text in numbered_lines(file):
            try:
                line = object_on(text)
                role, said = _said(line)
                is_queued = line.get("type") in ("attachment", "queue-operation")
                turns: list[tuple[object, str, str]] = [*calls.said_in(line)]
                if said and not (is_queued and said == queued):  # both kinds of line may hold one prompt
                    queued = said if is_queued else ""
                    turns.insert(0, (line.get("uuid"), role, said))
                for key, role, said in turns:
                    prompt = said if role == "user" else prompt
                    if not (words := said if role == "user" else redact_reply(said, prompt)):
                        yield Skip("replies to private text")
                        continue
                    message = _message(line, key, role, words, project(as_text(line.get("cwd"))), source)
                    live = LiveCopy("turn", live_ids=LIVE_IDS)
                    yield Record(Incoming(message), source.name, number, has_unique_id=True, live_copy=live)
            except InvalidInputError as error:
                yield source.failure(number, error.message)


def _said(line: JsonObject) -> tuple[str, str]:
    message, attachment, kind = as_object(line.get("message")), as_object(line.get("attachment")), line.get("type")
    content = None
    if kind in ("user", "assistant") and message.get("model") != "<synthetic>":
        content = message.get("content")
    elif kind == "attachment" and attachment.get("type") == "queued_command":
        content = attachment.get("prompt")
    elif kind == "queue-operation" and line.get("reason") == "absorbed_mid_turn":
        content = line.get("content")
    blocks = [] if any(line.get(flag) for flag in _NOT_SAID) else text_blocks(content)
    if kind == "assistant":
        return "assistant", "\n\n".join(blocks).strip()
    origin = as_object(line.get("origin") or attachment.get("origin")).get("kind")
    is_a_persons = origin in _OF_A_PERSON and line.get("promptSource") != "system"
    return "user", "\n\n".join(map(recorded_words, blocks)).strip() * is_a_persons


def _message(line: JsonObject, key: object, role: str, text: str, project: str | None, source: SourceFile) -> Message:
    folder = as_text(line.get("cwd"))
    place = {"source": "claude-code", "session": line.get("sessionId") or source.path.stem, "project": project}
    said = {"role": role, "at": line.get("timestamp"), "metadata": {"cwd": folder} if folder else None}
    message = source.message(text, id=key or None, **place, **said)
    return message if message.id else message.model_copy(update={"id": digest(redact(message.text), str(message.at))})
