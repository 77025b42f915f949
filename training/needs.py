"""Fine-tune the default embedder to read a task, and point to where it would have put the facts that the task needs."""

import random

import numpy as np
import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn.functional import cross_entropy

from training import examples
from training.encoder import Encoder
from training.model import Noticer, batches_of, fit, parsed_arguments, save, tokenizer_of

_SHARPNESS = 20
_RATE, _FROZEN_LAYERS = 1e-4, 2  # more training makes the package's weights larger, and they may take 10 MB


def main() -> None:
    arguments = parsed_arguments("python -m training.needs", __doc__, epochs=2)
    chance = random.Random(1)
    torch.manual_seed(1)
    tokenizer, model, lines = tokenizer_of(arguments.base), Noticer(Encoder(arguments.base)), examples.read_needs()
    model.encoder.freeze(_FROZEN_LAYERS)
    # The facts keep the embedder's own vectors, so the index that users have will do.
    batches = batches_of([(tokenizer.encode(fact), tasks) for fact, tasks in lines], chance)
    facts = torch.tensor(np.concatenate([model.embed([fact for fact, _ in batch]) for batch in batches]))
    tasks_of = [tasks for batch in batches for _, tasks in batch]

    def loss_on_tasks(batch: list[tuple[Encoding, int]]) -> Tensor:
        sought = model.vectors([task for task, _ in batch])
        return cross_entropy(_SHARPNESS * sought @ facts.T, torch.tensor([fact for _, fact in batch]))

    steps = []
    for _ in range(arguments.epochs):
        pairs = [(tokenizer.encode(task), fact) for fact, tasks in enumerate(tasks_of) for task in tasks]
        epoch = [(loss_on_tasks, batch) for batch in batches_of(pairs, chance)]
        steps += chance.sample(epoch, len(epoch))
    fit(model, steps, arguments.bfloat16, _RATE)
    save(arguments.out, difference=model.encoder.difference())


if __name__ == "__main__":
    main()
