"""What use has taught: its counts, the overrides of recall's knobs, and procedures."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.ids import Identified
from whyso.model.text import InSpace, Label

TUNING_TOKEN = "ot_"

KnobName = Literal["recall_keyword_weight", "embedder_relevant_cosine", "recall_budget", "related_slots"]
TuningState = Literal["proposed", "approved", "rejected", "testing", "kept", "rolled_back", "undone"]


class Week(BaseModel):
    start: date = Field(description="Its Monday, in UTC.")
    recalls: int = 0
    given: int = Field(0, description="Recalls whose block was not empty.")
    answered: int = Field(0, description="Recalls that a reply followed, and so could be judged.")
    used: int = Field(0, description="Those of them whose reply drew on memory.")
    corrected: int = Field(0, description="Those of them whose reply the user then corrected.")
    missed: int = Field(0, description="Times that the user had to say a known thing again.")
    tokens: int = Field(0, description="In blocks and profiles.")


class Stats(BaseModel):
    weeks: list[Week] = Field(description="The earliest first.")


class Comparison(BaseModel):
    """The old value against the new. More is better."""

    cases: int = Field(description="Recalls in a replay; conversations in a test.")
    before: float
    after: float


class Tuning(BaseModel):
    token: str
    knob: KnobName
    was: float = Field(description="The value that undoing it, or a rollback, goes back to.")
    value: float
    state: TuningState
    at: datetime = Field(description="When it came into that state.")
    replay: Comparison | None = Field(None, description="On recorded recalls that it was not chosen on.")
    test: Comparison | None = Field(None, description="On conversations since it was applied.")


class Tunings(BaseModel):
    tunings: list[Tuning] = Field(description="The earliest first.")
    knobs: dict[KnobName, float] = Field(description="The value of each, outside any test.")
    recalls: int = Field(description="How many different needs have a known answer, for a replay to go by.")
    recalls_needed: int


class TuningRequest(InSpace):
    token: Label


class TryRequest(InSpace):
    knob: KnobName
    value: float


class Procedure(Identified):
    text: str = Field(description="Its title, and then its steps.")
    project: str | None
    successes: int
    failures: int
    trust: float
    conversations: list[str] = Field(description="Those that it was learned from.")


class Procedures(BaseModel):
    procedures: list[Procedure]
