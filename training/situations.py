"""Fit the two linear heads that say which situations a prompt is in, and which a fact bears on."""

import argparse
from pathlib import Path

import numpy as np

from bench.stores import embedder

_FOLDER = Path(__file__).with_suffix("")
_STEPS, _RATE, _DECAY = 300, 0.3, 1e-4
_FROM_THE_OTHER_SIDE = 0.5  # prompts and facts teach each other what a topic is


def read_examples(side: str) -> list[tuple[list[str], str]]:
    lines = (line for path in sorted(_FOLDER.glob(f"{side}-*.txt")) for line in path.read_text("utf-8").splitlines())
    rows = (line.split(": ", 1) for line in lines if line.strip())
    return [([] if names == "none" else names.split(","), text) for names, text in rows]


def fitted(vectors: np.ndarray, wanted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A logistic regression for each situation, by Adam. The last row is the bias."""
    inputs = np.c_[vectors, np.ones(len(vectors))]
    head, mean, square = (np.zeros((inputs.shape[1], wanted.shape[1])) for _ in range(3))
    for step in range(1, _STEPS + 1):
        slope = inputs.T @ (weights[:, None] * (1 / (1 + np.exp(-inputs @ head)) - wanted)) / weights.sum()
        slope[:-1] += _DECAY * head[:-1]
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        head -= _RATE * (1 - step / _STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
    return head.astype(np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.situations", description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    rows = [(side, own, text) for side in ("prompts", "facts") for own, text in read_examples(side)]
    names = sorted({name for _, own, _ in rows for name in own})
    vectors = np.array(embedder().embed_documents([text for _, _, text in rows]))
    wanted = np.array([[name in own for name in names] for _, own, _ in rows], float)
    is_a_prompt = np.array([side == "prompts" for side, _, _ in rows])
    prompts, facts = (
        fitted(vectors, wanted, np.where(is_own, 1, _FROM_THE_OTHER_SIDE)) for is_own in (is_a_prompt, ~is_a_prompt)
    )
    np.savez_compressed(out, names=names, prompts=prompts, facts=facts)


if __name__ == "__main__":
    main()
