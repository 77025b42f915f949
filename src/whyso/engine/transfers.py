"""Memory coming in from files and going out to them. All for the owner, since they reach this machine's files."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future

from whyso.backup.export import export
from whyso.backup.restore import restore
from whyso.backup.upgrade import mend
from whyso.engine.access import MethodGroup, for_the_owner
from whyso.imports.formats.detect import read_path
from whyso.imports.undo import undo_import
from whyso.ingest.indexing import EVERYTHING, Awaited
from whyso.model.backups import Backups, backups_in
from whyso.model.errors import UnavailableError
from whyso.model.operations import (
    Archive,
    ExportRequest,
    Imported,
    ImportRequest,
    ImportUndone,
    Progress,
    Reading,
    RestoreRequest,
    UndoImportRequest,
    UnwatchRequest,
    Watched,
)

_Report = Callable[[Progress], None]
_restoring = threading.Lock()


class Transfers(MethodGroup):
    @for_the_owner
    def import_path(self, request: ImportRequest) -> Iterator[Progress | Imported]:
        """Import a file or folder."""
        importing = self.parts.importing(request)
        return importing.run(importing.with_deletions(read_path(request)))

    @for_the_owner
    def undo_import(self, request: UndoImportRequest) -> ImportUndone:
        """Remove what an import added, and bring back what it replaced; a preview unless `confirm`."""
        self.parts.flush()
        result = undo_import(self.parts.graph, request)
        for space in result.spaces if request.confirm else ():
            self.parts.profiles.refresh(space)
            result.warnings += self.parts.indexing.wait(Awaited(space=space)).obstacles
        return result

    @for_the_owner
    def watch(self, request: Reading) -> Iterator[Progress | Imported]:
        """Import a folder, and keep it up to date."""
        return self.parts.watcher.add(request)

    @for_the_owner
    def watched(self) -> Watched:
        """The watched folders of every space."""
        return Watched(folders=self.parts.watcher.folders())

    @for_the_owner
    def unwatch(self, request: UnwatchRequest) -> Watched:
        """Stop watching a folder; its memories stay."""
        self.parts.watcher.remove(request.path, request.space)
        return self.watched()

    @for_the_owner
    def export(self, request: ExportRequest) -> Iterator[Progress | Archive]:
        """Write one space, or all, to an archive."""
        parts = self.parts
        parts.flush()
        yield (yield from _to_its_end(lambda report: export(parts.graph, parts.capture.seal, request, report)))

    @for_the_owner
    def back_up(self) -> Backups:
        """Make the daily backup now, and list the backups."""
        self.parts.flush()
        self.parts.backups.take("daily")
        return Backups(backups=backups_in(self.parts.home))

    @for_the_owner
    def restore(self, request: RestoreRequest) -> Iterator[Progress | Archive]:
        """Read an archive into its spaces."""
        archive = yield from _to_its_end(lambda report: self._read_archive(request, report))
        left = yield from self.parts.indexing.follow(EVERYTHING, "Embedding", archive.memories + archive.facts)
        if left.items:
            archive.warnings += [f"{left.items:,} are restored but not yet embedded.", *left.obstacles]
        for space in archive.spaces:
            self.parts.overrides.refresh(space)
            self.parts.profiles.refresh(space)
        yield archive

    def _read_archive(self, request: RestoreRequest, report: _Report) -> Archive:
        parts = self.parts
        if not _restoring.acquire(blocking=False):
            raise UnavailableError("Another restore is under way.", "Wait for it to end.")
        try:
            with parts.index.writing:  # or embedding would begin on spaces that still refuse its writes
                archive = restore(parts.graph, parts.capture.seal, parts.backups, request, report)
            revived = mend(parts.graph, parts.capture, parts.settings)
            archive.warnings += [f"Current again, as what replaced it is erased: {f.text} [{f.id}]" for f in revived]
            return archive
        finally:
            _restoring.release()


def _to_its_end(work: Callable[[_Report], Archive]) -> Generator[Progress, None, Archive]:
    """In a thread of its own, so that a client that stalls or leaves holds no lock and stops nothing half way."""
    events: queue.SimpleQueue[Progress | None] = queue.SimpleQueue()
    outcome: Future[Archive] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(events.put))
        except Exception as error:  # noqa: BLE001 - it is raised again below
            outcome.set_exception(error)
        events.put(None)

    threading.Thread(target=run, name="backup", daemon=True).start()
    yield from iter(events.get, None)
    return outcome.result()
