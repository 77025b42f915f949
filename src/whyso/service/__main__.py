"""The service's process. Clients start it through `whyso.runtime.launcher`."""

import argparse
import gc
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from types import FrameType

from filelock import FileLock, Timeout

from whyso.model.errors import SetupError, WhysoError
from whyso.model.home import Home, write_private
from whyso.model.settings import Settings, load_settings
from whyso.runtime.neo4j_server import launching_neo4j
from whyso.runtime.processes import claim_port
from whyso.runtime.service_record import report_failure, service_pid_file, withdraw
from whyso.runtime.staging import clear_staging, compaction_failure_file
from whyso.service.logs import start_logging

log = logging.getLogger("whyso.service")

_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # with Python's 700, collecting takes a tenth of the start


def serve(home: Home, settings: Settings) -> None:
    """The port stays open while the stores are compacted, so that callers wait and are not refused."""
    with claim_port(home, "port", settings.port, settings.bind) as listener:
        while _serve_until_stopped(home, settings, listener):
            gc.unfreeze()
            try:
                _compact(home, settings)
            except (WhysoError, OSError) as error:
                log.error("Compacting failed, and is tried again in a day: %s", error)
                with suppress(OSError):  # a full disk is reported by itself
                    write_private(compaction_failure_file(home), str(error))
            home.create()


def _serve_until_stopped(home: Home, settings: Settings, port: socket.socket) -> bool:
    with launching_neo4j(home, settings) as neo4j:
        from whyso.service.server import serve_until_stopped  # seconds of imports, while Neo4j starts

        return serve_until_stopped(home, settings, port, neo4j)


def _compact(home: Home, settings: Settings) -> None:
    from whyso.engine.upkeep import compact

    compact(home, settings)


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
    # Before NumPy loads. Its spare threads spin, and on a busy machine make a model fifty times as slow.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    home.create()
    formatter = start_logging(home, arguments.foreground)
    try:
        with FileLock(home.run / "service.lock", timeout=5):
            withdraw(home)
            service_pid_file(home).write(os.getpid())
            clear_staging(home)
            settings = load_settings(home)
            formatter.secrets = settings.secrets()
            (_compact if arguments.compact else serve)(home, settings)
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
