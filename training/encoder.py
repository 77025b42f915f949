"""The default embedder's ONNX file as a trainable encoder, and the trained one as a difference from that file."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 384
_LAYERS, _HEADS, _DROPOUT = 6, 12, 0.1


class _Matrix(nn.Module):
    """It is rounded to the file's 8-bit steps while it trains, so that nothing is lost in saving it."""

    def __init__(self, steps: Tensor, scale: Tensor) -> None:
        super().__init__()
        self.scale, self.most = scale, float(steps.abs().max())
        # Anywhere within its step, so that a small update moves a fair share of the weights to the next.
        self.weight = nn.Parameter((steps + 0.98 * (torch.rand_like(steps) - 0.5)) * scale)

    def steps(self) -> Tensor:
        return (self.weight.detach() / self.scale).round_().clamp_(-self.most, self.most)

    def forward(self, states: Tensor) -> Tensor:
        return states @ (self.weight + self.steps().mul_(self.scale).sub_(self.weight.detach()))


class Encoder(nn.Module):
    def __init__(self, base: Path) -> None:
        super().__init__()
        self._base = base.read_bytes()
        graph = onnx.load_from_string(self._base).graph
        given = {each.name: torch.tensor(numpy_helper.to_array(each)).float() for each in graph.initializer}
        self._tables = {
            kind: (given[f"{name}_quantized"] - given[f"{name}_zero_point"]) * given[f"{name}_scale"]
            for kind in ("word", "token_type", "position")
            for name in [f"embeddings.{kind}_embeddings.weight"]
        }
        # The file names a matrix only by a number, and the node that uses it by its place.
        self._stored_as = {node.name: node.input[1] for node in graph.node if node.op_type == "MatMulInteger"}
        self._matrices = {
            name: _Matrix(given[name], given[name.replace("quantized", "scale")]) for name in self._stored_as.values()
        }
        self._vectors = {
            name: nn.Parameter(each) for name, each in given.items() if name.endswith(("bias", "LayerNorm.weight"))
        }
        self.trained = nn.ModuleList([*self._matrices.values(), nn.ParameterList(self._vectors.values())])

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> Tensor:
        states = (
            self._tables["word"][ids] + self._tables["token_type"][types] + self._tables["position"][: ids.shape[1]]
        )
        states = self._drop(self._norm(states, "embeddings"))
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            heads = (self._dense(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
            split = [each.unflatten(2, (_HEADS, -1)).transpose(1, 2) for each in heads]
            attended = functional.scaled_dot_product_attention(*split, attn_mask=mask[:, None, None])
            mixed = self._dense(attended.transpose(1, 2).flatten(2), f"{layer}.attention.output.dense")
            states = self._norm(states + self._drop(mixed), f"{layer}.attention.output")
            wide = functional.gelu(self._dense(states, f"{layer}.intermediate.dense"))
            states = self._norm(states + self._drop(self._dense(wide, f"{layer}.output.dense")), f"{layer}.output")
        return states

    def freeze(self, layers: int) -> None:
        """The lowest ones, which then add nothing to the difference."""
        for layer in range(layers):
            matrices = (name for node, name in self._stored_as.items() if node.startswith(f"/encoder/layer.{layer}/"))
            vectors = (
                each
                for name, each in self._vectors.items()
                if name.startswith((f"encoder.layer.{layer}.", "embeddings"))
            )
            for each in (*(self._matrices[name] for name in matrices), *vectors):
                each.requires_grad_(False)

    def difference(self) -> np.ndarray:
        """What to add to each byte of the base file. It is mostly zero or small, so it packs well."""
        model = onnx.load_from_string(self._base)
        for each in model.graph.initializer:
            if each.name in self._matrices:
                each.raw_data = self._matrices[each.name].steps().to(torch.int8).numpy().tobytes()
            elif each.name in self._vectors:
                each.raw_data = self._vectors[each.name].detach().numpy().tobytes()
        return np.frombuffer(model.SerializeToString(), np.uint8) - np.frombuffer(self._base, np.uint8)

    def _dense(self, states: Tensor, name: str) -> Tensor:
        node = f"/{name.replace('.', '/').replace('layer/', 'layer.')}/MatMul_quant"
        return self._matrices[self._stored_as[node]](states) + self._vectors[f"{name}.bias"]

    def _norm(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self._vectors[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, (WIDTH,), weight, bias, eps=1e-12)

    def _drop(self, states: Tensor) -> Tensor:
        return functional.dropout(states, _DROPOUT, self.training)
