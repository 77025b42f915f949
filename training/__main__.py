"""Fine-tune the default embedder to mark lasting clauses. It also gets a first lesson in how two statements relate."""

import argparse
import random
from pathlib import Path

import numpy as np
import torch

from training import examples
from training.examples import FLAGS, KINDS, RELATIONS
from training.model import Noticer, batches_of, fit, tokenizer_of


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("base", type=Path, help="the default embedder's ONNX file")
    parser.add_argument("out", type=Path)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--bfloat16", action="store_true", help="much faster, on a processor that has it")
    arguments = parser.parse_args()
    chance = random.Random(1)
    torch.manual_seed(1)
    tokenizer = tokenizer_of(arguments.base)
    model, messages, pairs = Noticer(arguments.base), examples.read_messages(), examples.read_pairs()
    pairs += examples.pairs_of_people(lambda texts: model.embed(tokenizer.encode_batch(texts)))

    steps = []
    for _ in range(arguments.epochs):
        said = [
            (tokenizer.encode("".join(text for text, _ in each)), each)
            for each in examples.varied_messages(messages, chance)
        ]
        paired = [(tokenizer.encode(each.earlier, each.later), each) for each in examples.varied_pairs(pairs, chance)]
        epoch = [(model.loss_on_messages, batch) for batch in batches_of(said, chance)]
        epoch += [(model.loss_on_pairs, batch) for batch in batches_of(paired, chance)]
        steps += chance.sample(epoch, len(epoch))
    fit(model, steps, arguments.bfloat16)
    heads = {name: model.weights_of(name) for name in model.heads}
    names = {"kinds": KINDS, "flags": FLAGS, "relations": RELATIONS}
    np.savez_compressed(arguments.out, difference=model.encoder.difference(), **heads, **names)


if __name__ == "__main__":
    main()
