"""The processes and ports that belong to one data folder."""

import socket
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic, sleep

import psutil

from whyso.model.errors import SetupError
from whyso.model.home import Home, write_private
from whyso.model.settings import LOOPBACK

_GRACE_SECONDS = 60


@dataclass(frozen=True)
class PidFile:
    """A pid may have been reused, so it counts only if that process has `argument` on its command line."""

    path: Path
    argument: str

    def write(self, pid: int) -> None:
        write_private(self.path, str(pid))

    def adopt(self, child: subprocess.Popen[bytes]) -> None:
        """One that cannot be recorded could never be stopped, so it must not run."""
        try:
            self.write(child.pid)
        except OSError:
            child.kill()
            child.wait()
            raise

    def process(self) -> psutil.Process | None:
        try:
            process = psutil.Process(int(self.path.read_text()))
            return process if self.argument in process.cmdline() else None
        except (FileNotFoundError, ValueError, psutil.NoSuchProcess, psutil.AccessDenied):
            return None

    def end_process(self) -> bool:
        """Return once the process is gone: true if there was one."""
        process = self.process()
        if process is None:
            return False
        with suppress(psutil.NoSuchProcess):  # gone is what we want
            process.terminate()
            process.resume()  # one that is frozen would not hear
            if not _ends_within(process, _GRACE_SECONDS):
                process.kill()
                _ends_within(process, _GRACE_SECONDS)
            with suppress(psutil.TimeoutExpired):  # another parent has yet to collect it
                process.wait(timeout=2)
        return True


def _ends_within(process: psutil.Process, seconds: float) -> bool:
    deadline = monotonic() + seconds
    # A zombie leader may still have threads that hold its files open.
    while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
        if monotonic() > deadline:
            return False
        sleep(0.05)
    return True


def claim_port(home: Home, setting: str, chosen: int | None, address: str = LOOPBACK) -> socket.socket:
    """A listening socket for the port that the setting of this name governs."""
    listen = partial(socket.create_server, family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    if chosen:
        try:
            return listen((address, chosen))
        except OSError as error:
            raise SetupError(
                f"Port {chosen} is in use or not allowed ({error.strerror}).",
                f"Stop the program that holds it, or change or unset WHYSO_{setting.upper()}.",
            ) from error
    last_used = home.run / setting
    try:
        return listen((address, int(last_used.read_text())))
    except (OSError, ValueError):  # never used, or taken since
        listener = listen((address, 0))
        write_private(last_used, str(listener.getsockname()[1]))
        return listener


def hand_over(listener: socket.socket) -> int:
    """Free a port for a program that will bind it only seconds from now.

    The system gives a port to no one who asks for just any, until a minute after its last connection was closed.
    """
    with listener, socket.create_connection(address := listener.getsockname()):
        listener.accept()[0].close()
    return int(address[1])
