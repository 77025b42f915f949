"""What the service does for its stores unasked: the daily backup, and compaction once things have been erased."""

import logging
from collections.abc import Callable
from datetime import timedelta
from time import monotonic, time
from typing import TYPE_CHECKING

from whyso.engine.compaction import require_room_to_compact
from whyso.graph.migrations import describe_store
from whyso.ingest.loop import Loop, describe
from whyso.model.errors import WhysoError

if TYPE_CHECKING:
    from whyso.engine.wiring import Engine

log = logging.getLogger(__name__)

_RETRY_SECONDS = 900  # a try may read every backup
_DAY = timedelta(days=1)
_OVERDUE = timedelta(hours=36)  # until then a backup waits for a pause, since it holds up writers


class Upkeep(Loop):
    def __init__(self, engine: "Engine") -> None:
        super().__init__("upkeep", lambda: None, idle_seconds=engine.settings.reflection_poll_seconds)
        self.requests_in_flight = 0
        self.last_request = monotonic()
        self.make_way: Callable[[], None] | None = None  # stops the server, which then compacts and starts again
        self.wants_compaction = False
        self._engine = engine
        self._not_before = monotonic() + self._idle_seconds
        self._warnings: list[str] = []

    def problems(self) -> list[str]:
        damaged = self._engine.home.damaged_neo4j
        causes = [describe(self.problem)] if self.problem else []
        causes += [f"{damaged} holds a damaged store, which no erasure reaches. Delete it."] * damaged.exists()
        return causes + self._warnings

    def _work(self) -> bool:
        if monotonic() >= self._not_before and not self._engine.indexing.is_in_bulk:
            self._not_before = monotonic() + _RETRY_SECONDS  # unless all goes well
            try:
                self._warnings = self._tend()
            except (WhysoError, OSError) as error:
                log.error("Backing up or compacting failed: %s", error)
                self._warnings = [f"Backing up or compacting failed, and will be tried again. {error}"]
            if not self._warnings:
                self._not_before = 0
        return False

    def _tend(self) -> list[str]:
        engine = self._engine
        warnings = engine.backups.erase()
        due_after = _DAY if self._has_been_idle(self._idle_seconds) else _OVERDUE
        if engine.settings.backups_kept and engine.backups.age() >= due_after:
            engine.backups.take("daily")
        if self.make_way and self._is_time_to_compact():
            log.info("Compacting, to remove the bytes of what was erased")
            self.wants_compaction = True
            self.make_way()
        return warnings

    def _is_time_to_compact(self) -> bool:
        engine, tried = self._engine, self._engine.home.run / "compaction-tried"
        seconds = engine.settings.compact_idle_seconds
        if not (engine.neo4j and seconds and self._has_been_idle(seconds)):
            return False
        if tried.exists() and abs(time() - tried.stat().st_mtime) < _DAY.total_seconds():
            return False
        if not describe_store(engine.graph).has_erased_bytes or engine.spool.waiting():
            return False
        require_room_to_compact(engine.home)
        tried.touch()
        return True

    def _has_been_idle(self, seconds: float) -> bool:
        return not self.requests_in_flight and monotonic() - self.last_request >= seconds
