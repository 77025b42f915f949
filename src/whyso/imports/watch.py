"""Watched folders. They are polled, which also works on network drives, and finds what changed while whyso was down."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from time import monotonic

from pydantic import BaseModel, ValidationError

from whyso.graph.connection import Graph
from whyso.imports.documents import looks_like_an_accident, vanished_from
from whyso.imports.findings import Document
from whyso.imports.folders import Links, files_under, is_markdown
from whyso.imports.formats.detect import SUFFIXES, read_path
from whyso.imports.formats.hermes_home import is_a_hermes_home
from whyso.imports.run import Import
from whyso.imports.source import origin_of
from whyso.ingest.loop import Loop
from whyso.model.errors import InvalidInputError, NotFoundError, SetupError
from whyso.model.home import write_private
from whyso.model.operations import Imported, ImportRequest, Progress, Reading, WatchedFolder
from whyso.model.times import Time

_Signatures = dict[str, tuple[int, int]]  # each file's size and time, by its origin

_REST_PER_SECOND_OF_SCANNING = 50
_MOST_FAILURES_KEPT = 10


class _Folder(BaseModel):
    reading: Reading
    store: str  # the graph that its files were read into
    files: _Signatures = {}
    spaces: list[str] = []  # that it has written to
    read_at: Time | None = None
    failures: dict[str, str] = {}


class _Saved(BaseModel):
    format: int = 1
    folders: list[_Folder] = []


class Watcher(Loop):
    def __init__(
        self, graph: Graph, store: str, file: Path, seconds: float, importing: Callable[[ImportRequest], Import]
    ) -> None:
        super().__init__("watch", idle_seconds=seconds)
        self._graph = graph
        self._store = store
        self._file = file
        self._importing = importing
        self._changing = threading.Lock()
        self._last_seen: dict[tuple[str, str], _Signatures] = {}
        self._held_back: dict[tuple[str, str], str] = {}
        self._resting_until = 0.0

    def folders(self) -> list[WatchedFolder]:
        return [
            WatchedFolder(
                path=each.reading.path,
                space=each.reading.space,
                files=len(each.files),
                read_at=each.read_at,
                problems=[*filter(None, [self._held_back.get(_key(each))]), *each.failures.values()],
            )
            for each in self._load()
        ]

    def problems(self) -> list[str]:
        stalled = [f"Watched folders are not being read. {self.problem}"] if self.problem else []
        return stalled + list(self._held_back.values())

    def add(self, reading: Reading) -> Iterator[Progress | Imported]:
        """It imports the folder first. Asking again accepts deletions that were held back."""
        path = Path(reading.path).resolve()
        if not path.is_dir():
            raise InvalidInputError(f"{reading.path} is not a folder.", "`whyso import` takes a single file.")
        if is_a_hermes_home(path):
            raise InvalidInputError(f"{path} is a Hermes home.", "Import it once; the plugin keeps up from there.")
        folder = _Folder(reading=reading.model_copy(update={"path": str(path)}), store=self._store)
        folder.spaces = [space for each in self._load() if _key(each) == _key(folder) for space in each.spaces]
        files, unreadable = _scan(path)
        request = ImportRequest(**dict(folder.reading))
        gone = self._vanished(folder, files)[0] if files and not unreadable else []
        for event in self._importing(request).run(chain(read_path(request), gone)):
            if isinstance(event, Imported):
                self._note_reading(folder, files, event)
                self._save(_key(folder), folder, is_new=True)
            yield event

    def remove(self, path: str, space: str) -> None:
        key = (str(Path(path).resolve()), space)
        if key not in map(_key, self._load()):
            raise NotFoundError(f"{path} is not watched for the space {space}.", "`whyso watch` lists what is.")
        self._save(key, None)

    def _work(self) -> bool:
        for folder in self._load() if monotonic() >= self._resting_until else ():
            started = monotonic()
            files, unreadable = _scan(Path(folder.reading.path))
            self._resting_until = (
                max(self._resting_until, started) + (monotonic() - started) * _REST_PER_SECOND_OF_SCANNING
            )
            self._catch_up(folder, files, unreadable)
        return False

    def _catch_up(self, folder: _Folder, files: _Signatures, unreadable: list[Path]) -> None:
        key, known = _key(folder), folder.files if folder.store == self._store else {}
        before, self._last_seen[key] = self._last_seen.get(key, {}), files
        if not files and (known or unreadable):
            self._held_back[key] = f"{folder.reading.path} is missing or empty. Its notes are kept."
            return
        # Only what has stood still since the last look: editors save by emptying or replacing a file.
        changed = {name for name, signature in files.items() if before.get(name) == signature != known.get(name)}
        missing = known.keys() - files.keys() - before.keys()
        gone = self._deletions(folder, files | before, unreadable) if missing else []
        if gone is not None:
            self._held_back.pop(key, None)
        if not changed and (gone is None or not missing):
            return
        # A new note may be what an old link meant.
        is_all = any(is_markdown(Path(name)) for name in changed - known.keys())

        def wants(path: Path) -> bool:
            name = origin_of(path)
            return name in changed or (is_all and is_markdown(path) and known.get(name) == files.get(name))

        request = ImportRequest(**dict(folder.reading))
        importing = self._importing(request)
        for _ in importing.store(chain(read_path(request, wants), gone or ())):
            if self._stopping:
                return
        kept = {name: signature for name, signature in known.items() if gone is None or name not in missing}
        folder.failures = {name: cause for name, cause in folder.failures.items() if name not in changed | missing}
        self._note_reading(folder, kept | {name: files[name] for name in changed}, importing.result)
        self._save(key, folder)

    def _deletions(self, folder: _Folder, files: _Signatures, unreadable: list[Path]) -> list[Document] | None:
        """None if they look like an accident."""
        gone, notes = self._vanished(folder, files)
        if unreadable:
            self._held_back[_key(folder)] = f"{unreadable[0]} cannot be read. Its notes are kept."
        elif looks_like_an_accident(len(gone), notes):
            self._held_back[_key(folder)] = (
                f"{len(gone):,} of the {notes:,} notes in {folder.reading.path} have vanished, and are kept. "
                "If you deleted them, run `whyso watch` on the folder again."
            )
        else:
            return gone
        return None

    def _vanished(self, folder: _Folder, files: _Signatures) -> tuple[list[Document], int]:
        return vanished_from(self._graph, folder.reading.path, {folder.reading.space, *folder.spaces}, files)

    def _note_reading(self, folder: _Folder, files: _Signatures, result: Imported) -> None:
        folder.files, folder.store, folder.read_at = files, self._store, self._graph.now()
        folder.spaces = sorted({*folder.spaces, *result.spaces})
        for failure in result.failures:
            place = f"{failure.file}{f', line {failure.line}' if failure.line else ''}"
            folder.failures[f"{folder.reading.path}/{failure.file}"] = f"{place}: {failure.reason}"
        folder.failures = dict(list(folder.failures.items())[-_MOST_FAILURES_KEPT:])

    def _load(self) -> list[_Folder]:
        try:
            return _Saved.model_validate_json(self._file.read_bytes()).folders if self._file.exists() else []
        except ValidationError as error:
            raise SetupError(f"{self._file} is damaged.", "Delete it, and watch your folders again.") from error

    def _save(self, key: tuple[str, str], folder: _Folder | None, is_new: bool = False) -> None:
        with self._changing:
            folders = {_key(each): each for each in self._load()}
            if folder is None or is_new:
                self._held_back.pop(key, None)
            if folder is None:
                folders.pop(key, None)
            elif is_new or key in folders:  # or the owner stopped watching it meanwhile
                folders[key] = folder
            write_private(self._file, _Saved(folders=list(folders.values())).model_dump_json())


def _key(folder: _Folder) -> tuple[str, str]:
    return folder.reading.path, folder.reading.space


def _scan(folder: Path) -> tuple[_Signatures, list[Path]]:
    files: _Signatures = {}
    unreadable: list[Path] = []
    for path in files_under(folder, unreadable, Links(folder)):
        if path.suffix.lower() in SUFFIXES:
            with suppress(FileNotFoundError):  # it has just gone, as the next look will find
                status = path.stat()
                files[origin_of(path)] = status.st_size, status.st_mtime_ns
    return files, unreadable
