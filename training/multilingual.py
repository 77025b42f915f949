"""Teach a multilingual encoder to mark lasting clauses. Only an adapter is trained, so that it fits the package."""

import random
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from training import examples
from training.encoder import WIDTH
from training.model import Noticer, batches_of, fit, parsed_arguments, tokenizer_of

_LAYERS, _FROZEN_LAYERS, _HEADS, _RANK, _RATE = 12, 4, 12, 4, 2e-3
_TIMES_THE_OTHERS = 3  # in each epoch, beside the English messages


class _Adapted(nn.Module):
    """whyso.noticer.multilingual computes the same without torch."""

    def __init__(self, base: Path) -> None:
        super().__init__()
        self._given = load_file(base)
        self._adapters = {
            name.removesuffix(".weight"): (
                nn.Parameter(torch.randn(each.shape[1], _RANK) / each.shape[1] ** 0.5),
                nn.Parameter(torch.zeros(_RANK, each.shape[0])),
            )
            for name, each in self._given.items()
            if name.startswith("encoder.layer.") and each.ndim == 2 and int(name.split(".")[2]) >= _FROZEN_LAYERS
        }
        self.trained = nn.ParameterList(each for pair in self._adapters.values() for each in pair)

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> Tensor:
        words, kinds, places = (
            self._given[f"embeddings.{n}_embeddings.weight"] for n in ("word", "token_type", "position")
        )
        states = self._norm(words[ids] + kinds[types] + places[: ids.shape[1]], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            heads = (self._dense(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
            split = [each.unflatten(2, (_HEADS, -1)).transpose(1, 2) for each in heads]
            attended = functional.scaled_dot_product_attention(*split, attn_mask=mask[:, None, None])
            mixed = self._dense(attended.transpose(1, 2).flatten(2), f"{layer}.attention.output.dense")
            states = self._norm(states + mixed, f"{layer}.attention.output")
            wide = functional.gelu(self._dense(states, f"{layer}.intermediate.dense"), approximate="tanh")
            states = self._norm(states + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return states

    def adapters(self) -> dict[str, np.ndarray]:
        """Both halves of each side by side, in 8 bits."""
        names = sorted(self._adapters)
        halves = [[half.detach().numpy() for half in self._adapters[name]] for name in names]
        scales = np.array([[abs(half).max() / 127 for half in pair] for pair in halves])
        steps = [
            np.concatenate([down / one, up.T / other]) for (down, up), (one, other) in zip(halves, scales, strict=True)
        ]
        return {
            "adapted": np.array(names),
            "scales": scales.prod(1),
            "steps": np.rint(np.concatenate(steps)).astype(np.int8),
        }

    def _dense(self, states: Tensor, name: str) -> Tensor:
        given = functional.linear(states, self._given[f"{name}.weight"], self._given[f"{name}.bias"])
        return given + states @ adapter[0] @ adapter[1] if (adapter := self._adapters.get(name)) else given

    def _norm(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self._given[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, (WIDTH,), weight, bias, eps=1e-12)


def main() -> None:
    arguments = parsed_arguments("python -m training.multilingual", __doc__, 2, base="the encoder's safetensors file")
    chance = random.Random(1)
    torch.manual_seed(1)
    tokenizer, model = tokenizer_of(arguments.base), Noticer(encoder := _Adapted(arguments.base))
    groups = [examples.read_messages(), *examples.read_other_languages() * _TIMES_THE_OTHERS]

    steps = []
    for _ in range(arguments.epochs):
        varied = (each for messages in groups for each in examples.varied_messages(messages, chance))
        said = [(tokenizer.encode("".join(text for text, _ in each)), each) for each in varied]
        epoch = [(model.loss_on_messages, batch) for batch in batches_of(said, chance)]
        steps += chance.sample(epoch, len(epoch))
    fit(model, steps, arguments.bfloat16, _RATE)
    heads = {name: model.weights_of(name).astype(np.float16) for name in ("message", "span", "kind", "flag")}
    np.savez_compressed(arguments.out, **encoder.adapters(), **heads)


if __name__ == "__main__":
    main()
