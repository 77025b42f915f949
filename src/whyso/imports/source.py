"""What an importer is given: a file, or a folder."""

import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

from whyso.imports.encoding import STRAY_BYTES, opening_of
from whyso.imports.findings import Document, Finding, Notice, Record
from whyso.imports.folders import Links
from whyso.model.errors import InvalidInputError
from whyso.model.memories import Message
from whyso.model.operations import ImportFailure, ImportRequest
from whyso.model.text import DEFAULT_SPACE, MAX_LABEL_CHARS, MAX_SPACE_CHARS, checked, repair
from whyso.model.times import AmbiguousDateError, parse_time_in_order
from whyso.rules.identity import digest
from whyso.rules.redaction import redact
from whyso.rules.unkept import is_left_open, without_inline_data, without_private

MAX_DOCUMENT_CHARS = 50_000_000


@dataclass(frozen=True)
class SourceFile:
    path: Path | zipfile.Path
    name: str  # its path within what is being imported
    request: ImportRequest
    encoding: str = "utf-8"
    opening: str = ""  # enough of its text to know its format by
    notices: list[Notice] = field(default_factory=list)
    _seen: Counter[str] = field(default_factory=Counter)

    def open(self) -> TextIO:
        return self.path.open("r", encoding=self.encoding, errors=STRAY_BYTES)

    def text(self) -> str:
        with self.open() as file:
            text = file.read(MAX_DOCUMENT_CHARS + 1)
        if len(text) > MAX_DOCUMENT_CHARS:
            raise InvalidInputError(f"a document may have up to {MAX_DOCUMENT_CHARS:,} characters; split it up")
        if is_left_open(text):
            self.notices.append(
                Notice(f"{self.name} has a <private> tag that is never closed, so the rest was left out.")
            )
        # Before it is cut into parts, since either may span several.
        return without_inline_data(without_private(repair(text).lstrip("\ufeff"), keeps_lines=True))

    def time(self, written: object) -> datetime | None:
        try:
            return None if written in (None, "") else parse_time_in_order(written, self.request.date_order)
        except AmbiguousDateError as error:
            cause = f"{str(written)[:40]!r} could be day/month or month/day; pass --date-order dmy or mdy"
            raise InvalidInputError(cause) from error
        except ValueError as error:
            raise InvalidInputError(str(error)) from error

    def message(self, text: str, **fields: Any) -> Message:
        return checked(Message, {"text": text, "tz": self.request.tz} | fields)

    def id_for(self, text: str, *context: object) -> str:
        """For a record with no id: the same on every import, even after lines are added above it."""
        content = digest(redact(text), *(None if each is None else str(each) for each in context))
        self._seen[content] += 1
        return f"{content}-{self._seen[content]}"

    def document(self, source: str, records: Iterable[Record], **more: Any) -> Document:
        origin = origin_of(Path(str(self.path)))
        parts = origin.split("/")[1:]
        names = ["/".join(parts[-depth:]) for depth in (1, 2, 3)] + [f"{parts[-1]} {digest(origin)[:6]}"]
        return Document(source, origin, tuple(name[-MAX_LABEL_CHARS:] for name in names), tuple(records), **more)

    def space_of(self, name: str) -> str:
        """Another person's space. An import into a space of its own keeps them all under that."""
        own = self.request.space
        space = name if own in (DEFAULT_SPACE, name) else f"{own}/{name}"
        is_usable = len(space) <= MAX_SPACE_CHARS and space.isprintable() and space == space.strip()
        return space if is_usable else f"{own[:100]}/{digest(space)}"

    def failure(self, line: int | None, reason: str) -> ImportFailure:
        return ImportFailure(file=self.name, line=line, reason=redact(repair(reason)))


Importer = Callable[[SourceFile], Iterable[Finding]]


@dataclass(frozen=True)
class SourceFolder:
    path: Path
    root: Path  # of what is being imported
    request: ImportRequest
    wants: Callable[[Path], bool]

    def read(self, path: Path, importer: Importer, is_text: bool = True) -> Iterator[Finding]:
        """Nothing, if there is no such file or it was not asked for."""
        if not self.wants(path) or not path.is_file():
            return
        name = self.name_of(path)
        try:
            encoding, doubt, opening = opening_of(path, self.request.encoding) if is_text else ("utf-8", None, "")
            if doubt:
                yield Notice(f"{name} {doubt}.")
            yield from importer(source := SourceFile(path, name, self.request, encoding, opening))
            yield from source.notices[:1]
        except InvalidInputError as error:
            yield ImportFailure(file=name, line=None, reason=redact(repair(error.message)))
        except OSError as error:
            yield ImportFailure(file=name, line=None, reason=f"cannot be read: {error.strerror}")

    def unfollowed(self, links: Links) -> Iterator[Notice]:
        for path in links.left_out:
            yield Notice(f"The linked folder {self.name_of(path)} was left out. To read it, import {path.resolve()}.")

    def name_of(self, path: Path) -> str:
        return repair(path.relative_to(self.root).as_posix() if self.root in path.parents else path.name)


def origin_of(path: Path) -> str:
    return repair(str(path.parent.resolve() / path.name))
