"""The HTTP server, on the parts of one data folder."""

import gc
import logging
import os
import socket
import sys
from functools import partial

import uvicorn

from whyso.engine import Engine
from whyso.engine.parts import open_parts
from whyso.model.home import Home
from whyso.model.settings import LOOPBACK, Settings
from whyso.model.tokens import SPOOL
from whyso.runtime.neo4j_server import ManagedNeo4j
from whyso.runtime.service_record import ServiceRecord, announce, withdraw
from whyso.service.app import create_app
from whyso.service.spooled import apply_spooled

log = logging.getLogger("whyso.service")

_SWITCH_SECONDS = 0.0005  # a recall waits this long for a busy thread, each time that a store has answered it
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # more than a recall makes, so that few of its own are ever walked


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, home: Home, record: ServiceRecord) -> None:
        super().__init__(config)
        self._home = home
        self._record = record

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        announce(self._home, self._record)
        log.info("Ready at %s", self._record.url)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        withdraw(self._home)
        await super().shutdown(sockets)


def serve_until_stopped(home: Home, settings: Settings, port: socket.socket, neo4j: ManagedNeo4j | None) -> bool:
    """True if it stopped in order to compact."""
    with (
        port.dup() as listener,
        open_parts(home, settings, neo4j) as parts,
        parts.spool.feeding(partial(apply_spooled, Engine(parts, SPOOL))),
    ):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an ACK
        address = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(settings.bind, settings.bind)
        parts.url = f"http://{f'[{address}]' if ':' in address else address}:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            create_app(parts),
            log_config=None,
            log_level="warning",
            access_log=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=5,
        )
        record = ServiceRecord(pid=os.getpid(), url=parts.url, settings_digest=settings.digest())
        gc.freeze()  # or each full collection walks all that was imported, in the middle of some recall
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        sys.setswitchinterval(_SWITCH_SECONDS)
        server = _Server(config, home, record)
        parts.upkeep.make_way = lambda: setattr(server, "should_exit", True)
        server.run([listener])
        return parts.upkeep.wants_compaction
