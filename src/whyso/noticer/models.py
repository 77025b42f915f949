"""The noticer's models together, each loaded when it is first needed."""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

from whyso.model.settings import Settings
from whyso.noticer.clauses import Reading
from whyso.noticer.encoder import Encoder
from whyso.noticer.multilingual import Multilingual
from whyso.noticer.relations import Relations


class Noticer:
    def __init__(self, settings: Settings, base: Callable[[], Path], multilingual_base: Callable[[], Path]) -> None:
        self.is_on = settings.noticer
        self.languages = languages = list(settings.noticer_languages) * self.is_on
        self._loading = threading.Lock()
        self._english = cache(lambda: Encoder(base()))
        self._other = cache(lambda: Multilingual(multilingual_base(), languages) if languages else None)
        self._relations = cache(lambda: Relations(base()))

    def reader(self) -> Callable[[str], Reading] | None:
        if not self.is_on:
            return None
        with self._loading:
            english, other = self._english(), self._other()
        return lambda text: Reading(english, text, other)

    def relations(self) -> Relations | None:
        with self._loading:
            return self._relations() if self.is_on else None
