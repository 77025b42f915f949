"""Whether Neo4j answers at all. A frozen one refuses nothing, so only a clock can tell."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from time import monotonic

from whyso.model.errors import UnavailableError, WhysoError

_PATIENCE = 3  # seconds
_LONGEST_SILENCE = 60


class Pulse:
    """One probe at a time. It lasts for as long as Neo4j is silent, and calls fail at once meanwhile."""

    def __init__(self, probe: Callable[[], object], uri: str, on_hang: Callable[[], None]) -> None:
        self._probe = probe
        self._uri = uri
        self._on_hang = on_hang
        self._latest: tuple[float, Future[None]] | None = None  # with when it began
        self._starting = threading.Lock()
        self._is_stopped = False

    def check(self) -> None:
        """It raises within seconds unless Neo4j answers."""
        began, answer = self.take()
        try:
            answer.result(max(began + _PATIENCE - monotonic(), 0))
        except TimeoutError:
            raise self._silence(began) from None

    def refuse_if_silent(self) -> None:
        if (latest := self._latest) and not latest[1].done() and monotonic() - latest[0] > _PATIENCE:
            raise self._silence(latest[0])

    def take(self) -> tuple[float, Future[None]]:
        with self._starting:
            if not self._latest or self._latest[1].done():
                self._latest = monotonic(), Future()
                threading.Thread(target=self._listen, args=self._latest, name="pulse", daemon=True).start()
            return self._latest

    def stop(self) -> None:
        self._is_stopped = True

    def _listen(self, began: float, answer: Future[None]) -> None:
        while not answer.done():
            tried = monotonic()
            try:
                self._probe()
                answer.set_result(None)
            except Exception as error:  # noqa: BLE001 - whoever waits for the answer gets it
                is_silence = isinstance(error, WhysoError) and monotonic() - tried > _PATIENCE
                if not is_silence or self._is_stopped:
                    answer.set_exception(error)
                elif monotonic() - began > _LONGEST_SILENCE:
                    self._on_hang()

    def _silence(self, began: float) -> UnavailableError:
        return UnavailableError(
            f"Neo4j at {self._uri} has not answered for {monotonic() - began:.0f} seconds.",
            "It is frozen or overloaded. whyso goes on as soon as it answers.",
        )
