"""The files in which Hermes keeps conversations and facts: state.db, its export, and the holographic store."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC
from functools import partial
from pathlib import Path

from whyso.imports.findings import Finding, Record, Skip, by_a_model
from whyso.imports.formats.hermes_sessions import Conversation, Profile, read_conversations
from whyso.imports.formats.json_records import (
    LONGEST_RECORD,
    as_list,
    as_object,
    as_text,
    first_keys,
    numbered_lines,
    object_on,
)
from whyso.imports.source import SourceFile
from whyso.model.errors import InvalidInputError
from whyso.model.operations import ImportFailure

_OF_A_SESSION = {"system_prompt", "started_at", "model_config", "messages"}
_COLUMNS = ("id", "role", "content", "timestamp", "active", "compacted", "observed", "display_kind", "message_uid")

_ATTEMPTS = 3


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
        elif tables != {"async_delegations"}:  # all that Hermes has before its first conversation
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


@contextmanager
def snapshot_of(path: Path) -> Iterator[sqlite3.Connection]:
    """A nameless temporary copy, so that the writer is held up for no longer than copying takes."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as copy:
            if not any(_copied(path.resolve(), copy) for _ in range(_ATTEMPTS)):
                raise InvalidInputError("it kept changing while it was read; try again")
            copy.row_factory = sqlite3.Row
            copy.text_factory = lambda raw: raw.decode("utf-8", "replace")
            yield copy
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise InvalidInputError(f"the database cannot be read ({error})") from error


def tables_in(database: sqlite3.Connection) -> set[str]:
    return {row["name"] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _copied(path: Path, copy: sqlite3.Connection) -> bool:
    # Even a reader leaves side files beside a database that is at rest, unless it calls that immutable.
    before = _state(path)
    is_at_rest = not before[0]
    address = f"{path.as_uri()}?mode=ro{'&immutable=1' * is_at_rest}"
    with closing(sqlite3.connect(address, uri=True, timeout=10)) as original:
        original.execute("BEGIN")
        original.execute("SELECT count(*) FROM sqlite_master")  # a backup would wait for ever for this lock
        original.backup(copy)
    return not is_at_rest or _state(path) == before


def _state(path: Path) -> tuple[bool, int]:
    return any(Path(f"{path}-{side}").exists() for side in ("wal", "journal")), path.stat().st_mtime_ns
