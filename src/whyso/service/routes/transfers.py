"""Memory coming in from files and going out to them. All for the owner, since they reach this machine's files."""

from fastapi import APIRouter, Depends

from whyso.engine import transfers
from whyso.imports.formats.detect import read_path
from whyso.model.backups import Backups, backups_in
from whyso.model.operations import ExportRequest, ImportRequest, Reading, RestoreRequest, UnwatchRequest, Watched
from whyso.service.auth import require_owner
from whyso.service.routes import EngineOf
from whyso.service.routes.streaming import EventStream, streamed

router = APIRouter(dependencies=[Depends(require_owner)])


@router.post("/imports", response_class=EventStream)
def import_path(request: ImportRequest, engine: EngineOf) -> EventStream:
    """Import a file or folder. For the owner. Streams its progress."""
    return streamed(engine.importing(request).run(read_path(request)))


@router.post("/watches", response_class=EventStream)
def watch(request: Reading, engine: EngineOf) -> EventStream:
    """Import a folder, and keep it up to date. For the owner. Streams its progress."""
    return streamed(engine.watcher.add(request))


@router.get("/watches")
def watched(engine: EngineOf) -> Watched:
    """The watched folders of every space. For the owner."""
    return Watched(folders=engine.watcher.folders())


@router.post("/watches/stop")
def unwatch(request: UnwatchRequest, engine: EngineOf) -> Watched:
    """Stop watching a folder; its memories stay. For the owner."""
    engine.watcher.remove(request.path, request.space)
    return Watched(folders=engine.watcher.folders())


@router.post("/exports", response_class=EventStream)
def export(request: ExportRequest, engine: EngineOf) -> EventStream:
    """Write one space, or all, to an archive. For the owner. Streams its progress."""
    return streamed(transfers.export(engine, request))


@router.post("/backups")
def back_up(engine: EngineOf) -> Backups:
    """Make the daily backup now, and list the backups. For the owner."""
    engine.spool.drain()
    engine.ledger.flush()
    engine.backups.take("daily")
    return Backups(backups=backups_in(engine.home))


@router.post("/restores", response_class=EventStream)
def restore(request: RestoreRequest, engine: EngineOf) -> EventStream:
    """Read an archive into its spaces. For the owner. Streams its progress."""
    return streamed(transfers.restore(engine, request))
