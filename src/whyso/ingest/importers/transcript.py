"""The native transcript: JSON Lines, one message object on each."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

from whyso.ingest.capture import Incoming
from whyso.ingest.importers.encoding import STRAY_BYTES
from whyso.ingest.importers.source import Finding, Notice, Record, SourceFile
from whyso.model.errors import InvalidInputError
from whyso.model.memories import Message
from whyso.model.text import checked, repair

_LONGEST_LINE = 8_000_000  # the longest text, with every character escaped
_OTHER_NAMES = {"content": "text", "timestamp": "at"}


def read_transcript(source: SourceFile) -> Iterator[Finding]:
    unknown: set[str] = set()
    with source.path.open(encoding=source.encoding, errors=STRAY_BYTES) as file:
        for number, line in enumerate(_lines(file), start=1):
            if not line.strip("\ufeff\x1a \t\n"):
                continue
            try:
                yield Record(Incoming(_message(_parse(line), source, unknown)), source.name, number)
            except InvalidInputError as error:
                yield source.failure(number, error.message)
    if unknown:
        yield Notice(f"{source.name}: kept as metadata, not being message fields: {', '.join(sorted(unknown)[:10])}.")


def _lines(file: TextIO) -> Iterator[str]:
    """An overlong line is cut short rather than held in memory."""
    while line := file.readline(_LONGEST_LINE + 1):
        yield line
        while line and not line.endswith("\n"):
            line = file.readline(_LONGEST_LINE)


def _parse(line: str) -> dict[str, Any]:
    if len(line) > _LONGEST_LINE:
        raise InvalidInputError(f"the line is longer than {_LONGEST_LINE:,} characters")
    try:
        record = json.loads(line.strip("\ufeff\x1a\n"), strict=False)
    except json.JSONDecodeError as error:
        raise InvalidInputError(f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}") from error
    except (RecursionError, ValueError) as error:
        raise InvalidInputError("its JSON is nested too deeply or holds an enormous number") from error
    if not isinstance(record, dict):
        raise InvalidInputError('not a JSON object such as {"text": "…"}')
    return record


def _message(record: dict[str, Any], source: SourceFile, unknown: set[str]) -> Message:
    fields = {repair(key).strip().lower(): value for key, value in record.items()}
    for other, ours in _OTHER_NAMES.items():
        if other in fields and ours not in fields:
            fields[ours] = fields.pop(other)
    fields = {key: value for key, value in fields.items() if key == "text" or value not in (None, "")}
    if isinstance(fields.get("role"), str):
        fields["role"] = fields["role"].strip().lower()
    extra = {key: fields.pop(key) for key in list(fields) if key not in Message.model_fields}
    if extra and isinstance(fields.setdefault("metadata", {}), dict):
        fields["metadata"] = extra | fields["metadata"]
    message = checked(Message, {"session": source.session, "tz": source.tz} | fields)
    unknown.update(extra)
    if message.id:
        return message
    context = (message.session, message.role, message.speaker, message.at and message.at.isoformat())
    return message.model_copy(update={"id": source.id_for(message.text, *context)})
