"""A background thread that works when there is work, and backs off when it fails."""

import logging
import threading
from abc import ABC, abstractmethod
from time import monotonic

from whyso.model.errors import SetupError, UnavailableError, WhysoError

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 30.0


class Loop(ABC):
    def __init__(self, name: str, idle_seconds: float = 1.0) -> None:
        self.name = name
        self.problem: Exception | None = None  # why all of its work stands still
        self.failed_at = 0.0  # when the round that met the problem began
        self.has_more = False  # it is working through a backlog
        self._idle_seconds = idle_seconds
        self._woken = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        if self._thread.is_alive():
            self._thread.join(timeout=5)

    def _run(self) -> None:
        pause = self._idle_seconds
        while not self._stopping:
            self._woken.clear()
            began = monotonic()
            try:
                self.has_more = self._work()
            except Exception as error:
                if str(error) != str(self.problem):
                    log.error("The %s stage stands still: %s", self.name, error, exc_info=as_bug(error))
                self.problem, self.has_more, pause = error, False, min(pause * 2, _LONGEST_PAUSE)
                self.failed_at = began
            else:
                self.problem, pause = None, self._idle_seconds
            self._after_a_round()
            if not self.has_more:
                self._woken.wait(pause)

    @abstractmethod
    def _work(self) -> bool:
        """One round. True if the next should follow at once."""

    def _after_a_round(self) -> None:  # noqa: B027 - few have anything to do
        """By now `problem` and `has_more` say how it went."""


def describe(error: Exception) -> str:
    return str(error) if isinstance(error, WhysoError) else f"An unexpected {type(error).__name__}; see the log."


def as_bug(error: Exception) -> Exception | None:
    return None if isinstance(error, WhysoError) else error


def is_permanent(error: Exception) -> bool:
    """Whether the same work would fail again, whatever has come back up or been set up meanwhile."""
    return not isinstance(error, UnavailableError | SetupError | OSError)
