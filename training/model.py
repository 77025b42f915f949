"""The encoder with its heads, and the loop that trains them."""

import argparse
import random
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from time import process_time
from typing import Any, TypeVar
from unittest.mock import patch

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as bce
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from training.encoder import WIDTH
from training.examples import FLAGS, KINDS, RELATIONS, Message, Pair

T = TypeVar("T")
_TOKENS_IN_A_BATCH = 1500
_LONGEST = 192
_RATE, _RATE_OF_HEADS = 2e-4, 2e-3
_SMOOTHING = 0.03


class Noticer(nn.Module):
    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        sizes = {"message": 1, "span": 2, "kind": len(KINDS), "flag": len(FLAGS), "relation": len(RELATIONS)}
        self.heads = nn.ModuleDict({name: nn.Linear(WIDTH, size) for name, size in sizes.items()})

    def loss_on_messages(self, batch: Sequence[tuple[Encoding, Message]]) -> Tensor:
        states, mean, mask = self._encode([encoding for encoding, _ in batch])
        labels = pad_sequence([_labels(*each) for each in batch], batch_first=True)
        inside = labels[..., 0].bool()
        loss = bce(self.heads["message"](mean)[:, 0], _smooth(inside.any(1).float()))
        spans = bce(self.heads["span"](states), labels[..., :2], reduction="none")
        loss = loss + 1.5 * spans[..., 0][mask].mean()
        if inside.any():
            loss = loss + spans[..., 1][inside].mean()
            loss = loss + 0.4 * cross_entropy(self.heads["kind"](states[inside]), labels[inside][:, 2].long())
            loss = loss + 0.6 * bce(self.heads["flag"](states[inside]), labels[inside][:, 3:])
        return loss

    def loss_on_pairs(self, batch: Sequence[tuple[Encoding, Pair]]) -> Tensor:
        _, mean, _ = self._encode([encoding for encoding, _ in batch])
        wanted = torch.tensor([RELATIONS.index(pair.relation) for _, pair in batch])
        return cross_entropy(self.heads["relation"](mean), wanted, label_smoothing=_SMOOTHING)

    def weights_of(self, head: str) -> np.ndarray:
        """The bias is the last row."""
        return torch.cat([self.heads[head].weight.T, self.heads[head].bias[None]]).detach().numpy()

    def vectors(self, encodings: list[Encoding]) -> Tensor:
        return normalize(self._encode(encodings)[1])

    @torch.no_grad()
    def embed(self, encodings: list[Encoding]) -> np.ndarray:
        self.eval()
        vectors = self.vectors(encodings)
        self.train()
        return vectors.numpy()

    def _encode(self, encodings: list[Encoding]) -> tuple[Tensor, Tensor, Tensor]:
        ids, types, mask = (
            pad_sequence([torch.tensor(getattr(each, field)) for each in encodings], batch_first=True)
            for field in ("ids", "type_ids", "attention_mask")
        )
        states = self.encoder(ids, types, mask.bool())
        return states, (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True), mask.bool()


def _labels(encoding: Encoding, message: Message) -> Tensor:
    """For each token: inside a span, at its start, its kind, and its flags."""
    rows, ends, last = [], list(accumulate(len(text) for text, _ in message)), None
    for start, end in encoding.offsets:
        part = next(number for number, its_end in enumerate(ends) if start < its_end) if end else None
        kind, *flags = ((message[part][1] if part is not None else None) or "").split("+")
        rows.append([bool(kind), part != last, KINDS.index(kind) if kind else 0, *(each in flags for each in FLAGS)])
        last = part
    return torch.tensor(rows, dtype=torch.float32)


def _smooth(labels: Tensor) -> Tensor:
    return labels * (1 - 2 * _SMOOTHING) + _SMOOTHING


def batches_of(encoded: list[tuple[Encoding, T]], chance: random.Random) -> list[list[tuple[Encoding, T]]]:
    """Of like lengths, so that little is spent on padding."""
    batches: list[list[tuple[Encoding, T]]] = [[]]
    for each in sorted(encoded, key=lambda each: len(each[0]) * chance.uniform(1, 1.1)):
        if len(batches[-1]) * max(len(each[0]), 24) >= _TOKENS_IN_A_BATCH:
            batches.append([])
        batches[-1].append(each)
    return batches


def parsed_arguments(command: str, description: str | None, epochs: int = 4, **other_files: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=command, description=description)
    for name, meaning in {"base": "the default embedder's ONNX file", **other_files, "out": "the weights"}.items():
        parser.add_argument(name, type=Path, help=meaning)
    parser.add_argument("--epochs", type=int, default=epochs)
    parser.add_argument("--bfloat16", action="store_true", help="much faster, on a processor that has it")
    return parser.parse_args()


def tokenizer_of(base: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(base.with_name("tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST)
    return tokenizer


def save(out: Path, **arrays: Any) -> None:
    """A difference is noise between runs of zeros. It packs a seventh smaller if only the runs are looked for."""
    with patch("zlib.compressobj", partial(zlib.compressobj, strategy=zlib.Z_RLE)):  # NumPy has no such option
        np.savez_compressed(out, **arrays)


def fit(
    model: Noticer, steps: Sequence[tuple[Callable[[Any], Tensor], Any]], bfloat16: bool, rate: float = _RATE
) -> None:
    """Each step is a loss and its batch."""
    groups = [
        {"params": model.encoder.parameters(), "lr": rate},
        {"params": model.heads.parameters(), "lr": _RATE_OF_HEADS},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 40, 1 - step / len(steps)))
    losses: dict[str, float] = {}
    for number, (loss_on, batch) in enumerate(steps, 1):
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            loss = loss_on(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses[loss_on.__name__] = 0.95 * losses.get(loss_on.__name__, loss.item()) + 0.05 * loss.item()
        if number % 50 == 0:
            print(
                f"{number} of {len(steps)}, {process_time():.0f} CPU-s",
                *(f"{k} {v:.3f}" for k, v in losses.items()),
                flush=True,
            )
