"""Text as unit vectors, from a local ONNX model or an OpenAI-compatible endpoint."""

import json
import os
import threading
import time
import uuid
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from whyso.language.languages import is_english
from whyso.language.passages import MOST_TOKENS, estimate_tokens
from whyso.model.errors import SetupError, UnavailableError
from whyso.model.settings import DEFAULT_EMBEDDER, Settings
from whyso.rules.identity import digest

Vectors = NDArray[np.float32]

_QUERY_CHARS = 1500
_QUERY_SECONDS = 3
_BATCH_SECONDS = 60
_ENDPOINT_BATCH = 64
_TOO_MUCH = (400, 413, 422)
_CALLS_AT_ONCE = 40
_BULK = 32  # texts
_RECALL_SECONDS = 0.08
_VECTORS_KEPT = 4096
# A sentence; the same in other words; and something else in like words. English comes first.
_TRIALS = (
    ("The doctor is buying a car.", "A physician purchases an automobile.", "The cook is peeling a potato."),
    (
        "Los niños están comiendo en la casa.",
        "Unos chicos cenan bajo su techo.",
        "Los barcos están ardiendo en la bahía.",
    ),
    ("这位医生正在买一辆汽车。", "大夫购置轿车。", "这位厨师正在削一个土豆。"),
)


def embedder_name(settings: Settings) -> str:
    return settings.embedder_model + (f" ({settings.embedder_file})" if settings.embedder_file else "")


def shortened(prompt: str) -> str:
    """A long prompt asks at its start or its end."""
    while len(prompt) > _QUERY_CHARS or estimate_tokens(prompt) > MOST_TOKENS:
        half = min(_QUERY_CHARS, len(prompt) * 9 // 10) // 2 - 1
        prompt = f"{prompt[:half]} {prompt[-half:]}"
    return prompt


class Embedder(ABC):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.name = embedder_name(settings)

    def understands(self, text: str) -> bool:
        """To an English model all text in another language looks alike, so its cosines would mislead."""
        return self.is_english(text) or not self._knows_only_english

    def is_english(self, text: str) -> bool:
        return is_english(text)

    @cached_property
    def _knows_only_english(self) -> bool:
        """A name does not say, so any model but the default is tried out."""
        if self._settings.embedder_model == DEFAULT_EMBEDDER:
            return True
        texts = [self._settings.embedder_document_prefix + text for trial in _TRIALS for text in trial]
        trials = np.split(self._unit_vectors(texts, _QUERY_SECONDS), len(_TRIALS))
        english, *others = (bool(text @ same > text @ alike) for text, same, alike in trials)
        return english and not any(others)

    def embed_query(self, query: str) -> Vectors:
        query = self._settings.embedder_query_prefix + shortened(query)
        vector: Vectors = self._unit_vectors([query], _QUERY_SECONDS)[0]
        return vector

    def embed_documents(self, texts: Sequence[str]) -> Vectors:
        prefix = self._settings.embedder_document_prefix
        return self._unit_vectors([prefix + text for text in texts], _BATCH_SECONDS)

    def _unit_vectors(self, texts: list[str], seconds: float) -> Vectors:
        rows = self._embed(texts, seconds)
        if len(rows) != len(texts) or len({len(row) for row in rows}) != 1:
            raise UnavailableError(f"The embedder {self.name} did not return one vector for each text.")
        vectors = np.asarray(rows, dtype=np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not (np.isfinite(lengths).all() and lengths.all()):  # Qdrant Edge would store NaN
            raise UnavailableError(f"The embedder {self.name} returned a vector that is zero or not a number.")
        return np.asarray(vectors / lengths, dtype=np.float32)

    @abstractmethod
    def _embed(self, texts: list[str], seconds: float) -> Sequence[Sequence[float]]: ...


class LocalEmbedder(Embedder):
    def __init__(self, settings: Settings, onnx_file: Path) -> None:
        super().__init__(settings)
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports usage unless told not to
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
        from tokenizers import Tokenizer

        folder = next((up for up in onnx_file.parents[:2] if (up / "tokenizer.json").exists()), onnx_file.parent)
        alias = f"whyso/{uuid.uuid4().hex}"  # fastembed registers each name once
        try:
            TextEmbedding.add_custom_model(
                alias,
                pooling=PoolingType[settings.embedder_pooling.upper()],
                normalization=False,
                sources=ModelSource(hf=alias),
                dim=json.loads((folder / "config.json").read_bytes()).get("hidden_size", 0),
                model_file=str(onnx_file.relative_to(folder)),
            )
            self._model = TextEmbedding(alias, cache_dir=str(folder), specific_model_path=str(folder), threads=1)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise SetupError(
                f"Cannot load the embedder from {onnx_file}: {error}.",
                "Check embedder_model and embedder_file.",
            ) from error
        self._pool = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), 4), "embedder")
        self._recall_ends = 0.0
        self._kept: OrderedDict[str, Vectors] = OrderedDict()
        self._keeping = threading.Lock()

    def is_english(self, text: str) -> bool:
        return is_english(text, lambda word: word.isascii() and self._tokenizer.token_to_id(word) is not None)

    def embed_query(self, query: str) -> Vectors:
        self._recall_ends = time.monotonic() + _RECALL_SECONDS
        return super().embed_query(query)

    def embed_documents(self, texts: Sequence[str]) -> Vectors:
        """A fact often has the words of its message, and comparing it needs the vectors of both again."""
        keys = list(map(digest, texts))
        with self._keeping:
            known = {key: self._kept[key] for key in keys if key in self._kept}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            known |= zip(new, super().embed_documents(list(new.values())), strict=True)
        with self._keeping:
            for key, vector in known.items():
                self._kept[key] = vector.copy()  # and not its whole batch
                self._kept.move_to_end(key)
            while len(self._kept) > _VECTORS_KEPT:
                self._kept.popitem(last=False)
        return np.array([known[key] for key in keys], np.float32)

    def _embed(self, texts: list[str], seconds: float) -> Sequence[Sequence[float]]:
        # One at a time: 8-bit weights make a vector depend on its batch, and on a CPU batches save little.
        # A query runs on its own thread, so it never queues behind an import.
        if len(texts) == 1:
            return [self._embed_one(texts[0])]
        return list(self._pool.map(self._embed_after_recall if len(texts) >= _BULK else self._embed_one, texts))

    def _embed_after_recall(self, text: str) -> list[float]:
        """A recall has the processor first. Each text waits only once, so an import slows but never stops."""
        if (left := self._recall_ends - time.monotonic()) > 0:
            time.sleep(left)
        return self._embed_one(text)

    def _embed_one(self, text: str) -> list[float]:
        return list(next(iter(self._model.embed([text]))).tolist())


class EndpointEmbedder(Embedder):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        from whyso.llm.endpoint import Endpoint

        self._client = Endpoint(settings.embedder_base_url, settings.embedder_api_key, _BATCH_SECONDS)
        self._batch = _ENDPOINT_BATCH
        self._calls = ThreadPoolExecutor(_CALLS_AT_ONCE, "embedder")

    def _embed(self, texts: list[str], seconds: float) -> Sequence[Sequence[float]]:
        import openai
        from socksio import SOCKSError

        # We stop waiting but do not hang up, since Ollama would then stop loading its model.
        call = self._calls.submit(self._in_batches, texts)
        try:
            return call.result(seconds if seconds < _BATCH_SECONDS else None)
        except (TimeoutError, openai.OpenAIError, SOCKSError, AttributeError, TypeError, ValueError) as error:
            call.cancel()
            # Not the reply's own words: they may quote the text or the key.
            cause = f"HTTP {error.status_code}" if isinstance(error, openai.APIStatusError) else type(error).__name__
            raise UnavailableError(
                f"The embedder at {self._settings.embedder_base_url} failed ({cause}).",
                "Check embedder_base_url, embedder_model and embedder_api_key.",
            ) from error

    def _in_batches(self, texts: list[str]) -> list[list[float]]:
        """Servers take from 10 to thousands of texts at once, and say so only by refusing."""
        import openai

        rows: list[list[float]] = []
        size = self._batch
        while batch := texts[len(rows) : len(rows) + size]:
            try:
                reply = self._client.embeddings.create(
                    model=self._settings.embedder_model, input=batch, encoding_format="float"
                )
            except openai.APIStatusError as error:
                if error.status_code not in _TOO_MUCH or len(batch) == 1:
                    raise
                size = len(batch) // 2
                continue
            if len(reply.data) != len(batch):
                return []
            rows += [row.embedding for row in sorted(reply.data, key=lambda row: row.index or 0)]
        self._batch = size
        return rows
