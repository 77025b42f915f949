"""A Claude Code transcript. It is read in file order, which keeps rewound turns but survives broken chains."""

import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from whyso.imports.findings import Finding, Record
from whyso.imports.formats.json_records import JsonObject, as_object, as_text, numbered_lines, object_on, text_blocks
from whyso.imports.source import SourceFile
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError
from whyso.model.memories import Message
from whyso.model.text import MAX_LABEL_CHARS, checked
from whyso.rules.identity import digest
from whyso.rules.redaction import redact

_TELLING_KEY = re.compile(
    r'(?<!\\)"(?:parentUuid|leafUuid)"\s*:|"type"\s*:\s*"(?:file-history-snapshot|queue-operation)"'
)
_TYPE_AND_SESSION = re.compile(r'\{\s*"type"\s*:\s*"(?!user"|assistant"|message")[^\n]*"sessionId"\s*:')
_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
# Only at the start of a line: elsewhere someone is writing about the tag.
_FROM_THE_HARNESS = re.compile(
    r"(?ms)^(?:[ \t]*<(system-reminder|task-notification|(?:local-command|command|bash|ide)[-_][\w-]+)>"
    r".*?(?:</\1>|\Z))+|^\[Request interrupted[^\]\n]*\]"
)


def is_claude_code(opening: str) -> bool:
    return opening.startswith("{") and bool(_TELLING_KEY.search(opening) or _TYPE_AND_SESSION.match(opening))


def is_side_file(path: Path) -> bool:
    """What agents and tools wrote, in the folder beside a transcript."""
    return any(
        folder.name in ("subagents", "tool-results") and Path(f"{folder.parent}.jsonl").exists()
        for folder in path.parents
    )


def read_claude_code(source: SourceFile) -> Iterator[Finding]:
    queued = ""
    with source.open() as file:
        for number, text in numbered_lines(file):
            try:
                line = object_on(text)
                role, said = _said(line)
                is_queued = line.get("type") in ("attachment", "queue-operation")
                if not said or (is_queued and said == queued):  # both kinds of line may hold one prompt
                    continue
                queued = said if is_queued else ""
                yield Record(Incoming(_message(line, role, said, source)), source.name, number, has_unique_id=True)
            except InvalidInputError as error:
                yield source.failure(number, error.message)


def _said(line: JsonObject) -> tuple[str, str]:
    message, attachment, kind = as_object(line.get("message")), as_object(line.get("attachment")), line.get("type")
    content = None
    if kind in ("user", "assistant") and message.get("model") != "<synthetic>":
        content = message.get("content")
    elif kind == "attachment" and attachment.get("type") == "queued_command":
        content = (
            attachment.get("prompt") if as_object(attachment.get("origin")).get("kind", "human") == "human" else None
        )
    elif kind == "queue-operation" and line.get("reason") == "absorbed_mid_turn":
        content = line.get("content")
    blocks = [] if any(line.get(flag) for flag in _NOT_SAID) else text_blocks(content)
    if kind == "assistant":
        return "assistant", "\n\n".join(blocks).strip()
    return "user", "\n\n".join(_FROM_THE_HARNESS.sub("", block).strip() for block in blocks).strip()


def _message(line: JsonObject, role: str, text: str, source: SourceFile) -> Message:
    at, folder = line.get("timestamp"), as_text(line.get("cwd"))
    place = {"source": "claude-code", "session": line.get("sessionId") or source.path.stem}
    said = {
        "role": role,
        "text": text,
        "at": at,
        "tz": source.request.tz,
        "project": PureWindowsPath(folder).name[:MAX_LABEL_CHARS] or None,  # it reads either kind of slash
        "metadata": {"cwd": folder} if folder else None,
    }
    message = checked(Message, place | said | {"id": line.get("uuid") or None})
    return message if message.id else message.model_copy(update={"id": digest(redact(message.text), str(message.at))})
