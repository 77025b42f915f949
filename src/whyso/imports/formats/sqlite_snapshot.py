"""Reading a SQLite database that another program may be writing, and leaving it as it was."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from whyso.model.errors import InvalidInputError

_ATTEMPTS = 3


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
