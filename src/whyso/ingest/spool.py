"""Taking in what clients have left in the spool, in order. A file goes only once its write is in the graph."""

import json
import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from whyso.hosts.off_the_record import DamagedPausesError, OffTheRecord
from whyso.ingest.loop import Loop, as_bug, describe
from whyso.model.decisions import EraseRequest
from whyso.model.errors import SetupError, UnavailableError, describe_problems
from whyso.model.spool import SPOOLED, Spooled
from whyso.model.text import DEFAULT_SPACE
from whyso.rules.erasure import words_of

log = logging.getLogger(__name__)

_REFUSED = ".refused"
_MOST_BEFORE_A_REQUEST = 10
_SPACE = re.compile(r'"space":\s*"((?:[^"\\]|\\.)*)"')
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')


class Spool(Loop):
    def __init__(self, folder: Path) -> None:
        super().__init__("spool", idle_seconds=0.2)
        self._folder = folder
        self._apply: Callable[[Spooled], None] | None = None
        self._draining = threading.Lock()
        self._this_thread = threading.local()

    @contextmanager
    def feeding(self, apply: Callable[[Spooled], None]) -> Iterator[None]:
        """Each entry goes to `apply`, in a thread of the spool's own or in that of whoever drains it."""
        self._apply = apply
        self.start()
        try:
            yield
        finally:
            self.stop()

    def waiting(self) -> int:
        return len(self._entries())

    def catch_up(self) -> None:
        """Before a request, so that it sees the turn just spoken. It does not wait for a long backlog."""
        if 0 < self.waiting() <= _MOST_BEFORE_A_REQUEST:
            self.drain()

    def drain(self) -> None:
        if getattr(self._this_thread, "is_applying", False):  # an entry has nothing before it to wait for
            return
        with self._draining:
            for path in self._entries():
                if self._stopping or not self._apply:
                    return
                self._take(path, self._apply)

    def problems(self) -> list[str]:
        refused = len(list(self._folder.glob(f"*{_REFUSED}")))
        causes = [f"Spooled turns are waiting. {describe(self.problem)}"] if self.problem else []
        return causes + [f"{refused} files in {self._folder} could not be stored; the log says why."] * bool(refused)

    def refused(self, request: EraseRequest) -> list[Path]:
        """The files that were set aside, and that this erasure names. Some are not even JSON."""
        words, named = words_of(request.containing, request.inside_words), []
        for path in self._folder.glob(f"*{_REFUSED}") if words or request.everything else ():
            text = path.read_text(encoding="utf-8", errors="replace")
            space = _SPACE.search(text)
            is_here = (_unescaped(space[1]) if space else DEFAULT_SPACE) == request.space
            if is_here and (not words or words.are_in(_unescaped(text))):
                named.append(path)
        return named

    def _work(self) -> bool:
        self.drain()
        return False

    def _entries(self) -> list[Path]:
        return sorted(path for path in self._folder.iterdir() if path.suffix == ".json")

    def _is_off_the_record(self, entry: Spooled, path: Path) -> bool:
        """A plugin from an earlier release knows of no pause."""
        return entry.action in ("add", "note", "tool") and OffTheRecord(self._folder.parent).covers(
            path.stat().st_mtime
        )

    def _take(self, path: Path, apply: Callable[[Spooled], None]) -> None:
        """An outage keeps the file for later. Any other failure sets it aside, so that it holds up no other."""
        self._this_thread.is_applying = True
        try:
            entry = SPOOLED.validate_json(path.read_bytes())
            if not self._is_off_the_record(entry, path):
                apply(entry)
        except (UnavailableError, SetupError, DamagedPausesError):
            raise
        except Exception as error:
            is_malformed = isinstance(error, ValidationError)
            cause = describe_problems(error.errors()) if isinstance(error, ValidationError) else describe(error)
            log.error("%s is set aside: %s", path.name, cause, exc_info=None if is_malformed else as_bug(error))
            path.rename(path.with_suffix(_REFUSED))
        else:
            path.unlink()
        finally:
            self._this_thread.is_applying = False


def _unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda escapes: str(json.loads(f'"{escapes[0]}"')), text)
