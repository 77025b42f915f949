"""The noticer for Spanish and German: a multilingual encoder, plus a small adapter. See training/multilingual.py."""

import math
from collections.abc import Collection
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from whyso.noticer.encoder import Marker, Scores, softmax, tokenizer_beside

_LAYERS, _HEADS = 12, 12
_CAUTION = 0.8  # log-odds. It finds more junk than the English one, so it has to be surer
_WORDS = "embeddings.word_embeddings.weight"


class Multilingual(Marker):
    """It runs on NumPy, which lets its table of words, four fifths of its size, stay on the disk."""

    _is_rough = True

    def __init__(self, base: Path, languages: Collection[str]) -> None:
        from safetensors import safe_open

        self.languages = languages
        with (files("whyso.noticer") / "multilingual.npz").open("rb") as file:
            self._heads = dict(np.load(file))
        self._heads["message"][-1] -= _CAUTION
        self._file = cast(Any, safe_open(base, "numpy"))
        self._weights = {name: self._file.get_tensor(name) for name in self._file.offset_keys() if name != _WORDS}
        steps = self._heads.pop("steps").astype(np.float32)
        for name, scale in zip(self._heads["adapted"], self._heads["scales"].tolist(), strict=True):
            outputs, inputs = (weight := self._weights[f"{name}.weight"]).shape
            down, up, steps = np.split(steps, [inputs, inputs + outputs])
            self._weights[f"{name}.weight"] = weight + scale * up @ down.T
        self._tokenizer = tokenizer_beside(base)

    def _encode(self, text: str) -> tuple[Scores, NDArray[np.int64]]:
        tokens, words = self._tokenizer.encode(text), self._file.get_slice(_WORDS)
        states = np.concatenate([words[token : token + 1] for token in tokens.ids])
        states += self._weights["embeddings.position_embeddings.weight"][: len(states)]
        states = self._norm(states + self._weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            parts = (self._dense(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
            queries, keys, values = (each.reshape(len(states), _HEADS, -1).swapaxes(0, 1) for each in parts)
            attended = softmax(queries @ keys.swapaxes(1, 2) / math.sqrt(keys.shape[2])) @ values
            mixed = self._dense(attended.swapaxes(0, 1).reshape(states.shape), f"{layer}.attention.output.dense")
            states = self._norm(states + mixed, f"{layer}.attention.output")
            wide = _gelu(self._dense(states, f"{layer}.intermediate.dense"))
            states = self._norm(states + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return states, np.array(tokens.offsets)

    def _dense(self, states: Scores, name: str) -> Scores:
        return np.asarray(states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"])

    def _norm(self, states: Scores, name: str) -> Scores:
        standard = (states - states.mean(1, keepdims=True)) / np.sqrt(states.var(1, keepdims=True) + 1e-12)
        return np.asarray(
            standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        )


def _gelu(states: Scores) -> Scores:
    return np.asarray(states / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * states * (1 + 0.044715 * states * states))))
