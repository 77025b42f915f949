"""Situations, such as food or commits: the bridge from a task to facts that share no word with it."""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from whyso.noticer.encoder import Trained
from whyso.vectors.embedder import Embedder, shortened

_LEAST = 0.05
_MOST = 4


class _Seeker(Trained):
    """It reads a task, and points to where the default embedder puts the facts that it needs. See training/needs.py."""

    def vector_for(self, prompt: str) -> list[float]:
        mean = self._encode(shortened(prompt))[0].mean(0)
        return list((mean / np.linalg.norm(mean)).tolist())


class Situations:
    """Two linear heads on the default embedder's vectors. training/situations.py fits them."""

    def __init__(self, base: Callable[[], Embedder], is_the_indexs: bool, fetch_base: Callable[[], Path]) -> None:
        with (files("whyso.noticer") / "situations.npz").open("rb") as file:
            self._heads = dict(np.load(file))
        self.names: list[str] = self._heads["names"].tolist()
        self._base = base
        self._is_the_indexs = is_the_indexs
        self._seeker = cache(lambda: _Seeker(fetch_base(), "needs.npz"))
        self._loading = threading.Lock()

    def sought_by(self, prompt: str) -> list[float] | None:
        """A vector to search the index with, if that holds the default embedder's."""
        if not self._is_the_indexs or not self._base().understands(prompt):
            return None
        with self._loading:
            seeker = self._seeker()
        return seeker.vector_for(prompt)

    def of_a_prompt(self, text: str, vector: Sequence[float] | None) -> dict[str, float]:
        """`vector` is the index's, which saves embedding it again if that is the same model."""
        if not self._base().understands(text):
            return {}
        is_at_hand = vector is not None and self._is_the_indexs
        return self._chances("prompts", np.asarray(vector) if is_at_hand else self._base().embed_query(text))

    def of_a_fact(self, own: np.ndarray, among: np.ndarray) -> dict[str, float]:
        """From the default embedder's vectors of it and of the words around it, which often tell what it is about."""
        return self._chances("facts", own, (own + among) / np.linalg.norm(own + among))

    def _chances(self, side: str, *readings: np.ndarray) -> dict[str, float]:
        chances = 1 / (1 + np.exp(-np.max(np.array(readings) @ self._heads[side][:-1] + self._heads[side][-1], 0)))
        likeliest = (number for number in np.argsort(-chances)[:_MOST] if chances[number] >= _LEAST)
        return {self.names[number]: round(float(chances[number]), 3) for number in likeliest}
