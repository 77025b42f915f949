"""The files in which Hermes keeps conversations and facts: state.db, its export, and the holographic store."""

import sqlite3
from collections.abc import Iterator
from datetime import UTC
from functools import partial
from pathlib import Path

from whyso.imports.findings import Finding, Record, Skip, by_a_model
from whyso.imports.formats.hermes_sessions import Conversation, Profile, read_conversations
from whyso.imports.formats.json_reading import (
    LONGEST_RECORD,
    as_list,
    as_object,
    as_text,
    first_keys,
    numbered_lines,
    object_on,
)
from whyso.imports.formats.sqlite_snapshot import snapshot_of, tables_in
from whyso.imports.source import SourceFile
from whyso.model.errors import InvalidInputError
from whyso.model.operations import ImportFailure

_OF_A_SESSION = {"system_prompt", "started_at", "model_config", "messages"}
_COLUMNS = ("id", "role", "content", "timestamp", "active", "compacted", "observed")


def is_a_sessions_export(opening: str) -> bool:
    keys = first_keys(opening) if opening.startswith("{") else set()
    return keys >= {"id", "source"} and bool(keys & _OF_A_SESSION)


def read_sessions_export(source: SourceFile, profile: Profile) -> Iterator[Finding]:
    failures: dict[int, ImportFailure] = {}

    def conversations() -> Iterator[Conversation]:
        with source.open() as file:
            for number, line in numbered_lines(file, LONGEST_RECORD):
                try:
                    whole = object_on(line, LONGEST_RECORD)
                except InvalidInputError as error:
                    failures[number] = source.failure(number, error.message)
                    continue
                for session in map(as_object, as_list(whole.get("segments")) or [whole]):
                    if "messages" not in session:
                        failures[number] = source.failure(number, "not a Hermes session: it has no `messages`")
                    yield Conversation(session, list(map(as_object, as_list(session.get("messages")))), number)

    yield from read_conversations(source, profile, conversations)
    yield from failures.values()


def read_database(source: SourceFile, profile: Profile) -> Iterator[Finding]:
    with snapshot_of(Path(str(source.path))) as database:
        if (tables := tables_in(database)) >= {"sessions", "messages"}:
            yield from read_conversations(source, profile, partial(_conversations, database))
        elif "facts" in tables:
            yield from _facts(source, profile, database)
        else:
            raise InvalidInputError("a database, but neither Hermes's state.db nor its holographic store")


def _conversations(database: sqlite3.Connection) -> Iterator[Conversation]:
    present = {column["name"] for column in database.execute("PRAGMA table_info(messages)")}  # they vary by release
    columns = ", ".join(column for column in _COLUMNS if column in present)
    for session in map(dict, database.execute("SELECT * FROM sessions ORDER BY rowid")):
        rows = database.execute(
            f"SELECT {columns} FROM messages WHERE session_id = ? AND role <> 'tool' ORDER BY rowid",
            [session.get("id")],
        )
        yield Conversation(session, list(map(dict, rows)))


def _facts(source: SourceFile, profile: Profile, database: sqlite3.Connection) -> Iterator[Finding]:
    records = []
    for number, row in enumerate(map(dict, database.execute("SELECT * FROM facts ORDER BY rowid")), start=1):
        try:
            if not (text := as_text(row.get("content")).strip()):
                yield Skip("empty records")
                continue
            at, score = source.time(row.get("created_at")), row.get("trust_score")
            metadata = {key: as_text(row[key]) for key in ("category", "tags") if row.get(key)}
            fields = {"at": at and at.replace(tzinfo=at.tzinfo or UTC), "metadata": metadata or None}
            message = source.message(text, id=source.id_for(text), role="assistant", **fields)
            trust = min(max(float(score), 0), 1) if isinstance(score, int | float) else None
            records.append(Record(by_a_model(message, trust=trust), source.name, None))
        except InvalidInputError as error:
            yield source.failure(None, f"fact {number:,}: {error.message}")
    yield source.document("holographic", records, space=profile.owners_space(source))
