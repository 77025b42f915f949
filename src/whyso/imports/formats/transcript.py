"""The native transcript: JSON Lines with one message object on each, or an array of them."""

import re
from collections.abc import Iterator
from typing import Any

from whyso.imports.findings import Finding, Notice, Record
from whyso.imports.formats.json_records import JsonStream, lowered, numbered_lines, object_on
from whyso.imports.source import SourceFile
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError
from whyso.model.memories import Message
from whyso.model.text import checked, repair
from whyso.rules.identity import digest
from whyso.rules.redaction import redact

_OTHER_NAMES = {"content": "text", "timestamp": "at"}


def read_transcript(source: SourceFile) -> Iterator[Finding]:
    unknown: set[str] = set()
    is_array, session = source.opening.startswith("["), _session_of(source)
    with source.open() as file:
        for number, each in enumerate(JsonStream(file).array(), start=1) if is_array else numbered_lines(file):
            line, place = (None, f"record {number:,}: ") if is_array else (number, "")
            try:
                record = lowered(each if is_array else object_on(each))
                yield Record(Incoming(_message(record, session, source, unknown)), source.name, line)
            except InvalidInputError as error:
                yield source.failure(line, place + error.message)
    if unknown:
        yield Notice(f"{source.name}: kept as metadata, not being message fields: {', '.join(sorted(unknown)[:10])}.")


def _session_of(source: SourceFile) -> str:
    """Not the path, which changes with the folder that is imported. Two of one name differ in how they begin."""
    beginning = re.match(r"\[[^}]*|.*", source.opening)
    first = digest(redact(repair(beginning[0].strip() if beginning else "")))
    return source.request.session or f"{repair(source.path.name)} {first[:6]}"


def _message(fields: dict[str, Any], session: str, source: SourceFile, unknown: set[str]) -> Message:
    for other, ours in _OTHER_NAMES.items():
        if other in fields and ours not in fields:
            fields[ours] = fields.pop(other)
    fields = {key: value for key, value in fields.items() if key == "text" or value not in (None, "")}
    if isinstance(fields.get("role"), str):
        fields["role"] = fields["role"].strip().lower()
    extra = {key: fields.pop(key) for key in list(fields) if key not in Message.model_fields}
    if extra and isinstance(fields.setdefault("metadata", {}), dict):
        fields["metadata"] = extra | fields["metadata"]
    try:
        fields["at"] = source.time(fields.get("at"))
    except InvalidInputError as error:
        raise InvalidInputError(f"at: {error.message}") from error
    message = checked(Message, {"session": session, "tz": source.request.tz} | fields)
    unknown.update(extra)
    if message.id:
        return message
    context = (message.session, message.role, message.speaker, message.at and message.at.isoformat())
    return message.model_copy(update={"id": source.id_for(message.text, *context)})
