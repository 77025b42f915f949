"""Memory put to work elsewhere, on the owner's word: in a tuned model, and in Hindsight."""

from collections.abc import Iterator

from whyso.engine.access import MethodGroup, for_any_token, for_the_owner
from whyso.finetuning.corpus import corpus_of, set_grade
from whyso.model.errors import PermissionDeniedError
from whyso.model.handoffs import Entry
from whyso.model.hindsight import Advice, AdviceRequest, Copies
from whyso.model.operations import Progress
from whyso.model.text import InSpace
from whyso.model.training import (
    Corpus,
    CorpusRequest,
    GradeRequest,
    ModelRequest,
    Training,
    TrainRequest,
    TunedModel,
    TunedModels,
)


class Outward(MethodGroup):
    @for_the_owner
    def corpus(self, request: CorpusRequest) -> Corpus:
        """Hand-offs and procedures as graded chat examples."""
        return corpus_of(self.parts.graph, request, self.parts.capture.redact, self.parts.projects_left_out())

    @for_the_owner
    def grade(self, request: GradeRequest) -> Entry:
        """Say what an entry is worth for training."""
        return set_grade(self.parts.graph, request)

    @for_the_owner
    def train(self, request: TrainRequest) -> Iterator[Progress | Training]:
        """Fine-tune a model on the corpus; a preview of what would be sent unless `confirm`."""
        return self._register(request.space).train(request, self.corpus(request))

    @for_the_owner
    def models(self, request: InSpace) -> TunedModels:
        """The register of tuned models, brought up to date with their jobs."""
        return self._register(request.space).models()

    @for_the_owner
    def model(self, request: ModelRequest) -> TunedModel:
        """One model, if it is fit to be used."""
        return self._register(request.space).named(request.id)

    @for_the_owner
    def evaluate(self, request: ModelRequest) -> Iterator[Progress | TunedModel]:
        """Compare a model with its base, on the held-out examples."""
        corpus = self.corpus(CorpusRequest(space=request.space, mode=self.model(request).mode))
        return self._register(request.space).evaluate(request.id, corpus)

    @for_the_owner
    def copies(self, request: InSpace) -> Copies:
        """The ledger of what Hindsight has been sent."""
        return self.parts.hindsight.copies(request.space)

    @for_any_token
    def advice(self, request: AdviceRequest) -> Advice:
        """Ask Hindsight. What it says is advice, and never evidence."""
        if self.is_off_the_record():
            raise PermissionDeniedError("The user has gone off the record, so Hindsight was not asked.")
        return self.parts.hindsight.advice(request)
