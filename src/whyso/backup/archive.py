"""The export's file: JSON Lines in gzip, between a header and a checksum. docs/backup.md describes it."""

import gzip
import hashlib
import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any

from neo4j import time

from whyso.graph.connection import Row
from whyso.model.errors import InvalidInputError

_FORMAT = "whyso-export"
_VERSION = 1
_LONGEST_LINE = 32_000_000
_NOTHING_CHANGED = "Nothing was changed."
_TIMES = {"datetime": datetime.fromisoformat, "date": date.fromisoformat}


class ArchiveWriter:
    def __init__(self, file: gzip.GzipFile) -> None:
        self.checksum = hashlib.sha256()
        self._file = file

    def write(self, line: bytes) -> None:
        self.checksum.update(line)
        self._file.write(line)


@contextmanager
def writing_archive(path: Path, spaces: list[str]) -> Iterator[ArchiveWriter]:
    """The file appears whole or not at all, and only the user can read it."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name[:100]}.", delete=False) as draft:
        try:
            # With no name or time in it, the same memory gives the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=draft, mtime=0) as packed:
                writer = ArchiveWriter(packed)
                writer.write(as_line({"format": _FORMAT, "version": _VERSION, "spaces": spaces}))
                yield writer
                packed.write(as_line({"sha256": writer.checksum.hexdigest()}))
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def as_line(record: Row) -> bytes:
    if "properties" in record:
        record = record | {"properties": dict(sorted(record["properties"].items()))}
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"), default=_encoded).encode() + b"\n"


def read_archive(file: IO[bytes]) -> Iterator[tuple[int, Row]]:
    """Each record with the number of its line. Only at the end is it known to be whole."""
    checksum, number = hashlib.sha256(), 0
    file.seek(0)
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    lines = gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file
    try:
        _check_header(line := lines.readline(_LONGEST_LINE))
        while line.endswith(b"\n"):
            checksum.update(line)
            line, number = lines.readline(_LONGEST_LINE), number + 1
            if line.startswith(b'{"sha256"'):
                if json.loads(line) != {"sha256": checksum.hexdigest()} or lines.read(1):
                    raise damaged("its checksum does not match")
                return
            if line.endswith(b"\n"):
                yield number + 1, json.loads(line)
    except EOFError as error:
        raise damaged("it is cut off") from error
    except (gzip.BadGzipFile, zlib.error, ValueError, RecursionError) as error:
        raise damaged(f"line {number + 1:,} cannot be read") from error
    raise damaged("it is cut off" if len(line) < _LONGEST_LINE else f"line {number + 1:,} is too long")


def decoded(value: Any) -> Any:
    """A property as Neo4j takes it. Raises ValueError if it is of no kind that Neo4j can store."""
    if isinstance(value, dict) and len(value) == 1:
        [(kind, written)] = value.items()
        if kind in _TIMES and isinstance(written, str):
            return _TIMES[kind](written)
    elif isinstance(value, list):
        items = [decoded(item) for item in value]
        if len({type(item) for item in items} - {list}) == bool(items) and list not in map(type, items):
            return items
    elif isinstance(value, str):
        return value.encode().decode()  # raises on half a surrogate pair
    elif isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    raise ValueError("a property is of no kind that Neo4j can store")


def damaged(cause: str) -> InvalidInputError:
    return InvalidInputError(f"The archive is damaged: {cause}.", _NOTHING_CHANGED)


def _check_header(line: bytes) -> None:
    if not line.startswith(f'{{"format":"{_FORMAT}"'.encode()):
        raise InvalidInputError("That is not an archive from `whyso export`.", "`whyso import` reads other files.")
    if line.endswith(b"\n") and (version := json.loads(line).get("version")) != _VERSION:
        raise InvalidInputError(
            f"The archive has version {version}, and this release reads up to {_VERSION}.", "Upgrade whyso."
        )


def _encoded(value: object) -> dict[str, str]:
    if isinstance(value, time.DateTime | time.Date):
        return {"datetime" if isinstance(value, time.DateTime) else "date": value.to_native().isoformat()}
    raise InvalidInputError(f"A property is a {type(value).__name__}, which whyso never stores and cannot export.")
