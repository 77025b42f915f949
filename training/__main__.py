"""Fine-tune the default embedder to mark lasting clauses. It also gets a first lesson in how two statements relate."""

import random

import torch

from training import examples
from training.encoder import Encoder
from training.examples import FLAGS, KINDS, RELATIONS
from training.model import Noticer, batches_of, fit, parsed_arguments, save, tokenizer_of


def main() -> None:
    arguments = parsed_arguments("python -m training", __doc__)
    chance = random.Random(1)
    torch.manual_seed(1)
    tokenizer = tokenizer_of(arguments.base)
    model, messages, pairs = Noticer(Encoder(arguments.base)), examples.read_messages(), examples.read_pairs()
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
    save(arguments.out, difference=model.encoder.difference(), **heads, **names)


if __name__ == "__main__":
    main()
