"""Export and restore, with what the rest of the engine has to do around them."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future

from whyso.backup.export import export as write
from whyso.backup.restore import restore as read
from whyso.backup.upgrade import mend
from whyso.engine.wiring import Engine
from whyso.model.errors import UnavailableError
from whyso.model.operations import Archive, ExportRequest, Progress, RestoreRequest

_Report = Callable[[Progress], None]
_restoring = threading.Lock()


def export(engine: Engine, request: ExportRequest) -> Iterator[Progress | Archive]:
    engine.spool.drain()
    engine.ledger.flush()
    yield (yield from _to_its_end(lambda report: write(engine.graph, engine.capture.seal, request, report)))


def restore(engine: Engine, request: RestoreRequest) -> Iterator[Progress | Archive]:
    def work(report: _Report) -> Archive:
        if not _restoring.acquire(blocking=False):
            raise UnavailableError("Another restore is under way.", "Wait for it to end.")
        try:
            with engine.index.writing:  # or embedding would begin on spaces that still refuse its writes
                archive = read(engine.graph, engine.capture.seal, engine.backups, request, report)
            revived = mend(engine.graph, engine.capture)
            archive.warnings += [f"Current again, as what replaced it is erased: {f.text} [{f.id}]" for f in revived]
            return archive
        finally:
            _restoring.release()

    archive = yield from _to_its_end(work)
    total = archive.memories + archive.facts
    for backlog in engine.indexing.watch(engine.indexing.backlog):
        yield Progress(stage="Embedding", done=max(total - backlog.items, 0), total=total)
    if backlog.items:
        archive.warnings += [
            f"{backlog.items:,} are restored but not yet embedded.",
            *engine.indexing.obstacles(backlog),
        ]
    for space in archive.spaces:
        engine.profiles.refresh(space)
    yield archive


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
