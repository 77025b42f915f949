"""`python -m whyso.integrations.hooks AGENT HOME CACHE`, with the agent's event on standard input.

Whatever happens, it ends in time and with status 0, since any other may cost the user their prompt.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path

from whyso.integrations.hooks.events import Answer, read_event, written_for
from whyso.integrations.hooks.turns import Turns
from whyso.integrations.service_link import ServiceLink
from whyso.rules import secret_lists

_MOST_SECONDS = 7
_LONGEST_LOG = 200_000  # bytes


class OverdueError(Exception):
    pass


def main(agent: str, home: str, cache: str) -> None:
    secret_lists.kept_in = Path(home) / "agents"
    event = None
    try:
        signal.signal(signal.SIGALRM, _give_up)
        signal.alarm(_MOST_SECONDS)
        event = read_event(agent, json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"), strict=False))
        link = ServiceLink(agent, {"home": home, "cache": cache, "python": sys.executable})
        answer = Turns(link, event).answer() if event else Answer()
    except Exception as error:  # noqa: BLE001 - the user is told, and the log has the place
        cause = str(error) if isinstance(error, OSError) else type(error).__name__  # others may quote the prompt
        answer = Answer(notice=f"whyso's hook failed, and this turn may not be stored: {cause}.")
        _log(Path(home) / "logs" / "hooks.log", f"{agent}: {cause}", error)
    signal.alarm(0)
    print(written_for(agent, event, answer), end="")


def _give_up(*_: object) -> None:
    raise OverdueError


def _log(path: Path, cause: str, error: Exception) -> None:
    import traceback

    entry = f"{time.strftime('%F %T')} {cause}\n{''.join(traceback.format_tb(error.__traceback__))}"
    try:
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with path.open("w" if path.exists() and path.stat().st_size > _LONGEST_LOG else "a", encoding="utf-8") as log:
            log.write(entry)
    except OSError:
        print(entry, file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(0)  # all is written, and tidying up would only keep the prompt waiting
