"""The register of a space's tuned models: making one, following its job, evaluating it, and withdrawing it."""

import shutil
import uuid
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from math import comb
from pathlib import Path
from statistics import fmean

from whyso.finetuning import local
from whyso.finetuning.hosted import Hosted
from whyso.graph.connection import Graph, Row
from whyso.language.terms import terms_of
from whyso.model.errors import InvalidInputError, NotFoundError, SetupError, WhysoError
from whyso.model.operations import Progress
from whyso.model.settings import Settings
from whyso.model.training import (
    Corpus,
    Evaluation,
    Example,
    Training,
    TrainRequest,
    TunedModel,
    TunedModels,
    as_json_lines,
)
from whyso.rules.identity import digest

_FEWEST_TRAINED = 10  # OpenAI takes no fewer
_FEWEST_HELD_OUT, _MOST_HELD_OUT = 5, 100  # with fewer, not even winning them all is beyond chance
_BY_CHANCE = 0.05
_ROLL_BACK = "If Hermes uses it, run `whyso model rollback`."


class Register:
    def __init__(self, graph: Graph, space: str, settings: Settings, folder: Path) -> None:
        self._graph, self._space, self._settings, self._folder = graph, space, settings, folder

    def train(self, request: TrainRequest, corpus: Corpus) -> Iterator[Progress | Training]:
        examples, hosted = corpus.split(False), None if request.local else Hosted(self._settings)
        if not hosted:
            local.require_the_extra()
        if len(examples) < _FEWEST_TRAINED:
            cause = f"Training needs {_FEWEST_TRAINED} examples, and the mode {request.mode} gives {len(examples)}."
            raise InvalidInputError(cause, "`whyso corpus` shows what there is.")
        url = hosted and hosted.url
        named = digest(url, request.base, as_json_lines(examples))
        plan = Training(destination=url, examples=examples, held_out=len(corpus.split(True)), digest=named)
        if request.confirm not in (None, named):
            raise InvalidInputError("The examples have changed since the preview. Nothing was sent.", "Look again.")
        if request.confirm:
            fields = {"base": request.base, "mode": request.mode, "examples": len(examples), "endpoint": url}
            new = {"id": f"ft_{uuid.uuid4().hex[:8]}", "at": self._graph.now(), "state": "training"}
            model = TunedModel.model_validate(new | fields)
            if hosted:
                plan.model = self._begin(hosted, model, examples)
            else:
                plan.model = yield from self._train_here(model, examples)
        yield plan

    def models(self) -> TunedModels:
        warnings = self.withdraw()
        for model, _ in self._rows():
            try:
                self._followed(model)
            except WhysoError as error:
                warnings.append(f"{model.id} could not be looked up. {error}")
        return TunedModels(models=[model for model, _ in self._rows()], warnings=warnings)

    def evaluate(self, name: str, corpus: Corpus) -> Iterator[Progress | TunedModel]:
        """On held-out examples whose conversations it has seen nothing of."""
        model, trained = self._ready(name)
        seen = {each.conversation for each in corpus.examples if trained.intersection(each.rests_on + each.repeats)}
        examples = [each for each in corpus.split(True) if each.conversation not in seen][-_MOST_HELD_OUT:]
        if len(examples) < _FEWEST_HELD_OUT:
            cause = f"An evaluation needs {_FEWEST_HELD_OUT} held-out examples, and there are {len(examples)}."
            raise InvalidInputError(cause, "Try again once agents have handed off more work.")
        ask = self._hosted(model).answers if model.endpoint else local.answers
        scores: list[float] = []
        for each in (model.base, model.name or ""):
            for example, answer in zip(examples, ask(each, [e.messages[:-1] for e in examples]), strict=True):
                scores.append(overlap(answer, example.messages[-1]["content"]))
                yield Progress(stage="Evaluating", done=len(scores), total=2 * len(examples))
        evaluation = self._judged(scores[: len(examples)], scores[len(examples) :])
        yield self._save(self._ready(name)[0].model_copy(update={"evaluation": evaluation}))

    def named(self, name: str) -> TunedModel:
        return self._ready(name)[0]

    def withdraw(self) -> list[str]:
        """A model cannot unlearn. One that was trained on what is erased is deleted, or named if it is not ours."""
        warnings = []
        for model, row in self._rows():
            if not row["knows_erased"] or (model.state == "withdrawn" and not model.file):
                continue
            if (folder := self._folder / Path(model.id).name).is_dir():
                shutil.rmtree(folder)
            try:
                if model.state == "training":
                    self._hosted(model).cancel(model.job or "")
                model = self._followed(model, has_to_end=True)
            except WhysoError as error:
                warnings.append(f"The upload {model.file} holds what is now erased, and is not deleted yet. {error}")
                continue
            self._save(model.model_copy(update={"state": "withdrawn", "error": "It learned what is now erased."}))
            if model.name:
                fate = f"Delete {model.name} at {model.endpoint}" if model.endpoint else "It is deleted"
                warnings.append(f"The model {model.id} learned what is now erased. {fate}. {_ROLL_BACK}")
        return warnings

    def _followed(self, model: TunedModel, has_to_end: bool = False) -> TunedModel:
        """A job under way is asked how it stands, and its upload is deleted once it has ended."""
        if model.state == "training":
            model = self._save(self._hosted(model).followed(model))
        if model.file and (model.state != "training" or has_to_end):
            self._hosted(model).delete(model.file)
            model = self._save(model.model_copy(update={"file": None}))
        return model

    def _begin(self, hosted: Hosted, model: TunedModel, examples: list[Example]) -> TunedModel:
        """It is in the register as failed until its job exists, so that the upload is deleted in any case."""
        uploaded = {"file": hosted.upload(examples), "state": "failed", "error": "Its job was never begun."}
        model = self._save(model.model_copy(update=uploaded), examples)
        try:
            job = hosted.begin(model.base, model.file or "")
        except WhysoError as error:
            self._save(model.model_copy(update={"error": error.message}))
            self.models()
            raise
        return self._save(model.model_copy(update={"job": job, "state": "training", "error": None}))

    def _train_here(self, model: TunedModel, examples: list[Example]) -> Generator[Progress, None, TunedModel]:
        folder = self._folder / model.id
        self._folder.mkdir(mode=0o700, exist_ok=True)
        try:
            with closing(local.train(model.base, examples, folder)) as steps:
                yield from (Progress(stage="Training", done=done, total=total) for done, total in steps)
            self._save(model.model_copy(update={"state": "ready", "name": str(folder)}), examples)
        except BaseException:  # no erasure would reach a model that is not in the register
            if folder.exists():
                shutil.rmtree(folder)
            raise
        self.withdraw()  # something may have been erased meanwhile
        return self.named(model.id)

    def _judged(self, base: list[float], tuned: list[float]) -> Evaluation:
        """It passes if it is better on average, and wins more often than a coin would."""
        wins, losses = (sum(a > b for a, b in zip(*pair, strict=True)) for pair in ((tuned, base), (base, tuned)))
        chance = sum(comb(wins + losses, won) for won in range(wins, wins + losses + 1)) / 2 ** (wins + losses)
        means = {"base_score": round(fmean(base), 3), "score": round(fmean(tuned), 3)}
        passed = chance <= _BY_CHANCE and fmean(tuned) > fmean(base)
        return Evaluation(at=self._graph.now(), examples=len(base), wins=wins, losses=losses, passed=passed, **means)

    def _ready(self, name: str) -> tuple[TunedModel, set[str]]:
        if not (found := next((pair for pair in self._rows() if pair[0].id == name), None)):
            raise NotFoundError(
                f"There is no model {name} in the space {self._space}.", "`whyso model list` lists them."
            )
        model, row = self._followed(found[0]) if found[0].state == "training" else found[0], found[1]
        if model.state != "ready":
            raise InvalidInputError(f"{name} is not ready: its state is {model.state}.", model.error)
        if row["knows_erased"] or row["knows_forgotten"]:
            raise InvalidInputError(f"{name} learned something that has been forgotten since.", "Train a new one.")
        return model, set(row["entries"])

    def _hosted(self, model: TunedModel) -> Hosted:
        if model.endpoint != self._settings.training_base_url:  # our key is for another
            raise SetupError(f"It was trained at {model.endpoint}.", "Set training_base_url to that.")
        return Hosted(self._settings)

    def _rows(self) -> list[tuple[TunedModel, Row]]:
        rows = self._graph.run("training/models", space=self._space)
        models = [(TunedModel.model_validate_json(row["record"]), row) for row in rows]
        return sorted(models, key=lambda pair: pair[0].at, reverse=True)

    def _save(self, model: TunedModel, examples: list[Example] | None = None) -> TunedModel:
        entries = list({item for each in examples or () for item in each.rests_on})
        row = {"space": self._space, "id": model.id, "record": model.model_dump_json(), "entries": entries}
        self._graph.write(self._space, lambda transaction: transaction.run("training/save", **row))
        return model


def overlap(answer: str, real: str) -> float:
    """The F1 of their terms."""
    given, wanted = Counter(terms_of(answer)), Counter(terms_of(real))
    return 2 * (given & wanted).total() / max(given.total() + wanted.total(), 1)
