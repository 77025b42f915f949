"""Train the noticer further, into a model that only tells how a later statement bears on an earlier one."""

import random
import tempfile
from pathlib import Path

import numpy as np
import torch

from training import examples
from training.encoder import Encoder
from training.examples import RELATIONS, Pair
from training.model import Noticer, batches_of, fit, parsed_arguments, save, tokenizer_of
from whyso.noticer.relations import Said, as_read

_SHARE_OF_BARE_PAIRS = 0.4  # in each epoch: the noticer has learnt them already
_SHARE_ALONE = 0.1
_FROZEN_LAYERS = 1  # to keep the package's weights small
_READ_TWICE = ("long-prompts", "still-true")  # in each epoch: they are few, and the hardest


def _noticer(base: Path, weights: Path) -> Noticer:
    trained = np.load(weights)
    with tempfile.TemporaryDirectory() as scratch:
        (np.fromfile(base, np.uint8) + trained["difference"]).tofile(file := Path(scratch) / "noticer.onnx")
        model = Noticer(Encoder(file))
    head = torch.tensor(trained["relation"])
    model.heads["relation"].load_state_dict({"weight": head[:-1].T, "bias": head[-1]})
    model.encoder.freeze(_FROZEN_LAYERS)
    return model


def _texts(pair: Pair, chance: random.Random) -> tuple[str, str]:
    sides = (Said(*examples.parts_of(side)) for side in (pair.earlier, pair.later))
    return as_read(*(Said("", said.statement, "") if chance.random() < _SHARE_ALONE else said for said in sides))


def main() -> None:
    arguments = parsed_arguments("python -m training.relations", __doc__, noticer="what `python -m training` wrote")
    chance = random.Random(1)
    torch.manual_seed(1)
    tokenizer, embedder = tokenizer_of(arguments.base), Noticer(Encoder(arguments.base))

    def embed(texts: list[str]) -> np.ndarray:
        return embedder.embed(tokenizer.encode_batch(texts))

    lives, bare = examples.read_lives(), examples.read_pairs()
    lines = examples.read_changes() + [line for life in lives for line in life]
    lines += 2 * [line for folder in _READ_TWICE for line in examples.read_changes(folder)]
    of_people = [*examples.pairs_of_people(embed, True), *(p for e in lives for p in examples.near_misses(e, embed))]
    model = _noticer(arguments.base, arguments.noticer)

    steps = []
    for _ in range(arguments.epochs):
        pairs = [*of_people, *chance.sample(bare, int(_SHARE_OF_BARE_PAIRS * len(bare)))]
        pairs += (pair for line in lines for pair in examples.recombined(line, chance))
        encoded = [(tokenizer.encode(*_texts(each, chance)), each) for each in examples.varied_pairs(pairs, chance)]
        epoch = [(model.loss_on_pairs, batch) for batch in batches_of(encoded, chance)]
        steps += chance.sample(epoch, len(epoch))
    fit(model, steps, arguments.bfloat16)
    save(
        arguments.out, difference=model.encoder.difference(), relations=RELATIONS, relation=model.weights_of("relation")
    )


if __name__ == "__main__":
    main()
