"""The service's process. Clients start it through `whyso.runtime.launcher`."""

import argparse
import gc
import logging
import os
import signal
import socket
import sys
from functools import partial
from types import FrameType

import uvicorn
from filelock import FileLock, Timeout

from whyso.engine import Engine
from whyso.engine.parts import open_parts
from whyso.engine.upkeep import compact
from whyso.model.errors import SetupError, WhysoError
from whyso.model.home import Home
from whyso.model.settings import LOOPBACK, Settings, load_settings
from whyso.model.tokens import SPOOL
from whyso.runtime.processes import claim_port
from whyso.runtime.service_record import ServiceRecord, announce, report_failure, service_pid_file, withdraw
from whyso.runtime.staging import clear_staging
from whyso.service.app import create_app
from whyso.service.logs import start_logging
from whyso.service.spooled import apply_spooled

log = logging.getLogger("whyso.service")

_SWITCH_SECONDS = 0.0005  # a recall waits this long for a busy thread, each time that a store has answered it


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


def serve(home: Home, settings: Settings) -> None:
    """The port stays open while the stores are compacted, so that callers wait and are not refused."""
    with claim_port(home, "port", settings.port, settings.bind) as listener:
        while _serve_until_stopped(home, settings, listener):
            gc.unfreeze()
            try:
                compact(home, settings)
            except (WhysoError, OSError) as error:
                log.error("Compacting failed, and is tried again in a day: %s", error)
            home.create()


def _serve_until_stopped(home: Home, settings: Settings, port: socket.socket) -> bool:
    """True if it stopped in order to compact."""
    with (
        port.dup() as listener,
        open_parts(home, settings) as parts,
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
        sys.setswitchinterval(_SWITCH_SECONDS)
        server = _Server(config, home, record)
        parts.upkeep.make_way = lambda: setattr(server, "should_exit", True)
        server.run([listener])
        return parts.upkeep.wants_compaction


def _exit(signal_number: int, frame: FrameType | None) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second signal must not cut the clean-up short
    sys.exit(128 + signal_number)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", required=True)
    parser.add_argument("--compact", action="store_true", help="compact the stores instead of serving")
    parser.add_argument("--foreground", action="store_true", help="log to standard error too")
    arguments = parser.parse_args()
    home = Home.locate(arguments.home)
    signal.signal(signal.SIGTERM, _exit)
    os.umask(0o077)
    home.create()
    formatter = start_logging(home, arguments.foreground)
    try:
        with FileLock(home.run / "service.lock", timeout=5):
            withdraw(home)
            service_pid_file(home).write(os.getpid())
            clear_staging(home)
            settings = load_settings(home)
            formatter.secrets = settings.secrets()
            (compact if arguments.compact else serve)(home, settings)
    except Timeout:
        failure: WhysoError = SetupError(f"Another service is using {home.path}.", "Stop it first.")
    except WhysoError as error:
        failure = error
    except OSError as error:
        failure = SetupError(f"The service could not start: {error}.", f"Check {home.path}, its disk, and bind.")
    else:
        return 0
    log.error("Stopped: %s", failure)
    report_failure(home, failure)
    return 1


if __name__ == "__main__":
    sys.exit(main())
