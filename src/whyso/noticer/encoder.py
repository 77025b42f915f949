"""The model itself: the default embedder's file, plus the difference that training made to it. See training/."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Scores = NDArray[np.float32]

MOST_TOKENS = 192


@dataclass(frozen=True)
class Marks:
    """What it makes of a passage. All but `holds_one` have a row for each token, and all are probabilities."""

    holds_one: float  # that there is a lasting clause in it
    places: NDArray[np.int64]  # where each token starts and ends
    inside: Scores
    begins: Scores
    kinds: Scores
    flags: Scores
    is_rough: bool  # about where a clause ends


class _Model(ABC):
    _heads: dict[str, NDArray[Any]]

    @abstractmethod
    def _encode(self, text: str) -> tuple[Scores, NDArray[np.int64]]:
        """The state of each token, and where it starts and ends."""

    def _head(self, name: str, states: Scores) -> Scores:
        scores: Scores = states @ self._heads[name][:-1] + self._heads[name][-1]
        return scores


class Marker(_Model):
    _is_rough = False

    def mark(self, passage: str) -> Marks:
        states, places = self._encode(passage)
        span = _sigmoid(self._head("span", own := states[1:-1]))
        holds_one = float(_sigmoid(self._head("message", states.mean(0)))[0])
        kinds, flags = softmax(self._head("kind", own)), _sigmoid(self._head("flag", own))
        return Marks(holds_one, places[1:-1], span[:, 0], span[:, 1], kinds, flags, self._is_rough)


class Trained(_Model):
    """Each file of weights holds the difference from the model before it. The last one's heads are used."""

    def __init__(self, base: Path, *weights: str) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports usage unless told not to
        from onnxruntime import InferenceSession, SessionOptions

        model = np.fromfile(base, np.uint8)
        for name in weights:
            with (files("whyso.noticer") / name).open("rb") as file:
                self._heads = dict(np.load(file))
            model += self._heads.pop("difference")
        options = SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
        with TemporaryDirectory() as scratch:  # a session that is made from bytes keeps them
            model.tofile(path := Path(scratch) / base.name)
            del model  # before the session takes as much again
            self._session = InferenceSession(path, options, ["CPUExecutionProvider"])
        self._tokenizer = tokenizer_beside(base)

    def _encode(self, text: str, second: str | None = None) -> tuple[Scores, NDArray[np.int64]]:
        """One at a time, since with 8-bit weights a result depends on the rest of its batch."""
        tokens = self._tokenizer.encode(text, second)
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        [states] = self._session.run(None, {name: np.array([row], np.int64) for name, row in given.items()})
        return states[0], np.array(tokens.offsets)


class Encoder(Trained, Marker):
    def __init__(self, base: Path) -> None:
        super().__init__(base, "weights.npz")
        self.kinds, self.flags = (self._heads[name].tolist() for name in ("kinds", "flags"))

    def knows(self, word: str) -> bool:
        return word.isascii() and self._tokenizer.token_to_id(word) is not None


def tokenizer_beside(base: Path) -> "Tokenizer":
    from tokenizers import Tokenizer

    tokenizer: Tokenizer = Tokenizer.from_file(str(base.with_name("tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer


def _sigmoid(scores: Scores) -> Scores:
    return np.asarray(1 / (1 + np.exp(-scores)), np.float32)


def softmax(scores: Scores) -> Scores:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True), np.float32)
