"""Training a model on hand-offs and procedures, and the register of the models that came of it."""

import json
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.text import InSpace, Label

Grade = Literal["high", "normal", "low", "none"]
Breadth = Literal["strict", "normal", "broad"]
ModelState = Literal["training", "ready", "failed", "withdrawn"]
Chat = list[dict[str, str]]


class GradeRequest(InSpace):
    id: Label = Field(description="A hand-off entry or a procedure.")
    grade: Grade | None = Field(None, description="Null goes back to the grade that its outcome and reviews give.")


class Example(BaseModel):
    id: str = Field(description="Of the entry that is the answer.")
    short_id: str
    kind: Literal["resolution", "procedure", "review", "revision"]
    grade: Grade
    reason: str
    messages: Chat
    rests_on: list[str] = Field(description="The entries whose words it holds.")
    repeats: list[str] = Field([], description="The entries that answered the same request, and were left out.")
    conversation: str = Field(description="Examples that share a conversation or an entry share this.")
    is_held_out: bool


class CorpusRequest(InSpace):
    mode: Breadth = Field(
        "normal", description="`strict` takes the grade high, `normal` also normal, `broad` also low."
    )


class Corpus(BaseModel):
    examples: list[Example] = Field(description="Those that the mode takes.")
    grades: dict[Grade, int] = Field(description="Of all, whatever the mode.")
    left_out: dict[str, int] = Field(description="Entries that give no example, by the reason.")

    def split(self, is_held_out: bool) -> list[Example]:
        return [each for each in self.examples if each.is_held_out == is_held_out]


class TrainRequest(CorpusRequest):
    base: Label = Field(description="A model at the endpoint; or with `local`, on huggingface.co or in a folder.")
    local: bool = Field(False, description="Train a LoRA on this machine.")
    confirm: Label | None = Field(None, description="The `digest` of the preview. Without it, this is a preview.")


class Evaluation(BaseModel):
    at: datetime
    examples: int
    base_score: float = Field(description="The mean overlap of its answers with the real ones, from 0 to 1.")
    score: float
    wins: int
    losses: int
    passed: bool


class TunedModel(BaseModel):
    id: str
    at: datetime
    base: str
    mode: Breadth
    state: ModelState
    examples: int
    endpoint: str | None = Field(None, description="Null for a local one.")
    name: str | None = Field(None, description="Its name at the endpoint, or its folder.")
    job: str | None = None
    file: str | None = Field(None, description="The uploaded examples, until they have been deleted there.")
    error: str | None = None
    evaluation: Evaluation | None = None


class Training(BaseModel):
    destination: str | None = Field(description="Where the examples go. Null if they stay on this machine.")
    examples: list[Example] = Field(description="All that training sends.")
    held_out: int = Field(description="An evaluation later sends the prompts of these.")
    digest: str
    model: TunedModel | None = Field(None, description="Null for a preview.")


class ModelRequest(InSpace):
    id: Label


class TunedModels(BaseModel):
    models: list[TunedModel] = Field(description="The latest first.")
    warnings: list[str] = []


def as_json_lines(examples: list[Example]) -> str:
    return "".join(json.dumps({"messages": each.messages}, ensure_ascii=False) + "\n" for each in examples)
