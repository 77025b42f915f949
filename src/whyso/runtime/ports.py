"""Loopback ports: the one that the user set, else the one used last time, else any free one."""

import socket

from whyso.model.errors import SetupError
from whyso.model.home import Home, write_private

LOOPBACK = "127.0.0.1"


def claim_port(home: Home, setting: str, chosen: int | None) -> socket.socket:
    """A listening socket for the port that the setting of this name governs."""
    if chosen:
        try:
            return socket.create_server((LOOPBACK, chosen))
        except OSError as error:
            raise SetupError(
                f"Port {chosen} is in use or not allowed ({error.strerror}).",
                f"Stop the program that holds it, or change or unset WHYSO_{setting.upper()}.",
            ) from error
    last_used = home.run / setting
    try:
        return socket.create_server((LOOPBACK, int(last_used.read_text())))
    except (OSError, ValueError):  # never used, or taken since
        listener = socket.create_server((LOOPBACK, 0))
        write_private(last_used, str(listener.getsockname()[1]))
        return listener
