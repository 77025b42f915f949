"""Care of the stores: the daily backup, and compaction, which rebuilds them without what has been erased."""

import logging
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta
from time import monotonic, time

from whyso.backup.folder import BackupFolder
from whyso.graph.connection import Graph
from whyso.graph.copies import copy_graph
from whyso.graph.migrations import describe_store, refuse_unless_supported
from whyso.ingest.indexing import Indexing
from whyso.ingest.loop import Loop, describe
from whyso.ingest.spool import Spool
from whyso.model.errors import SetupError, WhysoError
from whyso.model.home import Home
from whyso.model.operations import Progress
from whyso.model.settings import Settings
from whyso.runtime.neo4j_server import ManagedNeo4j, neo4j_password_file
from whyso.runtime.service_record import report_progress
from whyso.runtime.staging import clear_staging, compaction_failure_file, mark_complete, staging_home

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 900  # between failures, since a try may read every backup
_DAY = timedelta(days=1)
_OVERDUE = timedelta(hours=36)  # until then a backup waits for a pause, since it holds up indexing


class Upkeep(Loop):
    def __init__(
        self, home: Home, settings: Settings, graph: Graph, backups: BackupFolder, indexing: Indexing, spool: Spool
    ) -> None:
        super().__init__("upkeep", idle_seconds=settings.reflection_poll_seconds)
        self.requests_in_flight = 0
        self.last_request = monotonic()
        self.make_way: Callable[[], None] | None = None  # stops the server, which then compacts and starts again
        self.wants_compaction = False
        self._home, self._settings, self._graph = home, settings, graph
        self._backups, self._indexing, self._spool = backups, indexing, spool
        self._not_before, self._pause = monotonic() + self._idle_seconds, 0.0
        self._warnings: list[str] = []

    def problems(self) -> list[str]:
        damaged = self._home.damaged_neo4j
        causes = [describe(self.problem)] if self.problem else []
        causes += [f"{damaged} holds a damaged store, which no erasure reaches. Delete it."] * damaged.exists()
        if (failure := compaction_failure_file(self._home)).exists():
            causes.append(f"Compacting failed, and is tried again in a day. {failure.read_text(encoding='utf-8')}")
        return causes + self._warnings

    def _work(self) -> bool:
        if monotonic() >= self._not_before and not self._indexing.is_in_bulk and self._does_neo4j_answer():
            self._not_before, self._pause = monotonic() + self._pause, _LONGEST_PAUSE  # a first failure may be brief
            try:
                self._warnings = self._tend()
            except (WhysoError, OSError) as error:
                log.error("Backing up or compacting failed: %s", error)
                self._warnings = [f"Backing up or compacting failed, and will be tried again. {error}"]
            if not self._warnings:
                self._not_before = self._pause = 0
        return False

    def _does_neo4j_answer(self) -> bool:
        """An outage is reported by itself, and must not put the next try off."""
        try:
            self._graph.pulse.check()
        except WhysoError:
            return False
        return True

    def _tend(self) -> list[str]:
        self._indexing.allow_for_the_clock()
        warnings = self._backups.erase()
        due_after = _DAY if self._has_been_idle(self._idle_seconds) else _OVERDUE
        if self._settings.backups_kept and self._backups.age() >= due_after:
            self._backups.take("daily")
        if self.make_way and self._is_time_to_compact():
            log.info("Compacting, to remove the bytes of what was erased")
            self.wants_compaction = True
            self.make_way()
        return warnings

    def _is_time_to_compact(self) -> bool:
        tried = self._home.run / "compaction-tried"
        seconds = self._settings.compact_idle_seconds
        if self._settings.neo4j_uri or not (seconds and self._has_been_idle(seconds)):
            return False
        if tried.exists() and abs(time() - tried.stat().st_mtime) < _DAY.total_seconds():
            return False
        if not describe_store(self._graph).has_erased_bytes or self._spool.waiting():
            return False
        require_room_to_compact(self._home)
        tried.touch()
        return True

    def _has_been_idle(self, seconds: float) -> bool:
        return not self.requests_in_flight and monotonic() - self.last_request >= seconds


def compact(home: Home, settings: Settings) -> None:
    """It runs instead of the service."""
    if not settings.neo4j_uri:
        try:
            _copy_neo4j(home, settings)
            mark_complete(home)
        finally:
            clear_staging(home)
    # The next start finds no vector index, and builds one from the graph.
    (home.vectors / "label.json").unlink(missing_ok=True)
    shutil.rmtree(home.vectors)
    for log in home.logs.iterdir():
        log.write_bytes(b"")
    compaction_failure_file(home).unlink(missing_ok=True)


def erased_bytes_notice(settings: Settings) -> str:
    if settings.neo4j_uri:
        return "Your own Neo4j server may keep the erased words in its files; whyso cannot compact it."
    unasked = " whyso also compacts by itself when it is idle." * bool(settings.compact_idle_seconds)
    return f"The erased words stay in Neo4j's files until `whyso compact` runs.{unasked}"


def require_room_to_compact(home: Home) -> None:
    needed = sum(path.stat().st_size for path in home.neo4j.rglob("*") if path.is_file())
    if shutil.disk_usage(home.path).free < needed:
        raise SetupError(f"Compacting needs about {needed // 10**6} MB free at {home.path}.", "Free some space.")


def _copy_neo4j(home: Home, settings: Settings) -> None:
    require_room_to_compact(home)
    staging = staging_home(home)
    staging.create()
    with ExitStack() as closing:
        source = _started(closing, home, settings)
        refuse_unless_supported(describe_store(source))
        shutil.copy2(neo4j_password_file(home), neo4j_password_file(staging))
        target = _started(
            closing, staging, settings.model_copy(update={"neo4j_bolt_port": None, "neo4j_http_port": None})
        )
        copy_graph(
            source, target, lambda done, total: report_progress(home, Progress(stage="Copying", done=done, total=total))
        )
        target.run("store/note_compacted")


def _started(closing: ExitStack, home: Home, settings: Settings) -> Graph:
    server = ManagedNeo4j(home, settings)
    closing.callback(server.stop)
    server.start()
    graph = Graph(server.bolt_url, "neo4j", server.password, "neo4j")
    closing.callback(graph.close)
    return graph
