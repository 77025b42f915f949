"""A wiki's folder. Each page carries a checksum, so one that a person has changed or moved is never overwritten."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import yaml
from pydantic import BaseModel, ValidationError

from whyso.imports.encoding import opening_of
from whyso.imports.folders import files_under, is_markdown
from whyso.model.errors import InvalidInputError, SetupError, UnavailableError
from whyso.model.home import write_private
from whyso.model.wiki import GENERATOR
from whyso.rules.identity import digest, space_key
from whyso.wiki.markdown import Page, escape
from whyso.wiki.sentences import cited_in, keys_in

_CHECKSUM = re.compile(r"(?m)^checksum: *[\"']?w([0-9a-f]{20})[\"']? *\n")
_FOLDERS = ("daily", "entities", "concepts", "connections", "qa")


class Change(BaseModel):
    """Pages are named by hashes, so that an erased name leaves nothing here."""

    at: datetime
    added: list[str]
    changed: list[str]
    removed: int


class History(BaseModel):
    format: int = 1
    space: str
    log: list[Change] = []


@dataclass(frozen=True)
class File:
    path: str
    text: str
    checksum: str | None  # as we wrote it; None if it is not ours

    @property
    def is_edited(self) -> bool:
        return self.checksum is not None and self.checksum != _checksum(
            self.path, _CHECKSUM.sub("", self.text, count=1)
        )

    @property
    def is_the_persons_now(self) -> bool:
        """Also a note of their own into which they have copied our lines."""
        return self.is_edited or (self.checksum is None and bool(cited_in(self.text)))


def file_of(page: Page) -> File:
    front = {"title": page.title, "type": page.kind, "generator": GENERATOR, **page.front}
    head = "---\n" + yaml.safe_dump(
        front, allow_unicode=True, sort_keys=False, width=10**6, default_flow_style=None if page.front else False
    )
    body = "\n".join(["---", "", f"# {escape(page.title)}", *page.lines, ""])
    checksum = _checksum(page.path, head + body)
    return File(page.path, f"{head}checksum: w{checksum}\n{body}", checksum)


class Folder:
    def __init__(self, path: Path, space: str) -> None:
        self.path = path
        self._space = space
        self._own = path / ".whyso"

    @contextmanager
    def locked(self, wait: bool) -> Iterator[None]:
        self.record()  # before anything is made in it
        self._own.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor = os.open(self._own, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError as error:
                raise UnavailableError(f"{self.path} is being compiled already.", "Wait for that to end.") from error
            for name in _FOLDERS:
                (self.path / name).mkdir(exist_ok=True)
            yield
        finally:
            os.close(descriptor)

    def record(self) -> History:
        saved = self._own / "wiki.json"
        if self.path.exists() and not self.path.is_dir():
            raise InvalidInputError(f"{self.path} is not a folder.")
        try:
            record = (
                History.model_validate_json(saved.read_bytes())
                if saved.exists()
                else History(space=space_key(self._space))
            )
        except ValidationError as error:
            raise SetupError(f"{saved} is damaged.", "Delete it; only the wiki's log is lost.") from error
        if record.space != space_key(self._space):
            raise InvalidInputError(
                f"{self.path} holds the wiki of another space.", "Give each space a folder of its own."
            )
        return record

    def save(self, record: History) -> None:
        write_private(self._own / "wiki.json", record.model_dump_json())

    def files(self) -> dict[str, File]:
        """Every note in it, ours or not."""
        files = {}
        for path in filter(is_markdown, files_under(self.path, []) if self.path.is_dir() else ()):
            if any((self.path / above / ".whyso").is_dir() for above in path.relative_to(self.path).parents[:-1]):
                continue  # another space's wiki
            name = path.relative_to(self.path).as_posix().removesuffix(".md")
            try:
                text = path.read_text(encoding="utf-8-sig")
            except UnicodeDecodeError:  # saved in another encoding
                text = _in_its_encoding(path)
            found = _CHECKSUM.search(text.partition("\n---")[0] + "\n")
            files[name] = File(name, text, found and found[1])
        return files

    def write(self, file: File) -> None:
        """What it said is kept as hashes, to tell a person's sentences from ours."""
        self.keep_keys(file, keys_in(file.text))
        write_private(self.path / f"{file.path}.md", file.text)

    def remove(self, file: File) -> None:
        (self.path / f"{file.path}.md").unlink(missing_ok=True)

    def has_keys_of(self, file: File) -> bool:
        return (self._own / f"{file.checksum}.keys").exists()

    def keys(self) -> set[str]:
        """Of all that we wrote, since a person may move it from one page to another."""
        return {key for path in self._own.glob("*.keys") for key in path.read_text().split()}

    def keep_keys(self, file: File, keys: set[str]) -> None:
        write_private(self._own / f"{file.checksum}.keys", " ".join(sorted(keys)))

    def tidy(self, files: dict[str, File]) -> None:
        """Remove the hashes of pages that are gone, and drafts that a crash left."""
        wanted = {file.checksum for file in files.values()}
        drafts = (path for name in ("", *_FOLDERS) for path in (self.path / name).glob(".*.md.????????"))
        for path in (*(path for path in self._own.glob("*.keys") if path.stem not in wanted), *drafts):
            path.unlink()


def _in_its_encoding(path: Path) -> str:
    try:
        return path.read_text(encoding=opening_of(path)[0], errors="replace").lstrip("\ufeff")
    except InvalidInputError:  # it is no text, so it is none of ours
        return ""


def _checksum(path: str, text: str) -> str:
    return digest(path, text.split())
