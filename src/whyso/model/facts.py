"""Facts: claims that rest on memories."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from whyso.model.ids import Identified, ShortId
from whyso.model.memories import StoredRole
from whyso.model.text import InSpace, Label, PageRequest, Text
from whyso.model.times import Time

Status = Literal["active", "contested", "superseded", "retracted", "archived"]
Standing = Literal["provisional", "crystallized", "permanent"]
Authority = Literal["owner", "user", "document", "assistant", "inferred"]
Method = Literal["rule", "noticed", "explicit", "model"]
FactKind = Literal["rule", "preference", "health", "person", "project", "plan", "other"]
FactOrder = Literal["arrival", "newest", "oldest", "trust", "repeated"]


class RememberRequest(InSpace):
    text: Text
    id: Label | None = Field(None, description="Your id for this statement, so that a retry adds nothing.")
    project: Label | None = Field(None, description="If it is about the work, it holds only in this project.")
    subject: Label | None = Field(None, description="Whom or what it is about. Default: the user.")
    predicate: Label | None = Field(None, description="Such as lives_in. Needs `value`.")
    value: Label | None = None
    single: bool = Field(False, description="The predicate has one value at a time, so this replaces another.")
    valid_from: Time | None = None
    valid_to: Time | None = None
    quote: Text | None = Field(None, description="The user's own stored words, which lend it their authority.")
    replaces: Label | None = Field(None, description="The id of a fact that no longer holds because of this one.")
    keep_secret: bool = Field(False, description="For the owner: store it as it is, although it holds a secret.")
    permanent: bool = Field(False, description="For the owner: nothing but the owner will supersede it.")
    wait: bool = Field(True, description="Return only once it is indexed.")

    @model_validator(mode="after")
    def _check_structure(self) -> Self:
        if bool((self.predicate or "").strip()) != bool((self.value or "").strip()):
            raise ValueError("predicate and value go together")
        if (self.subject or self.single) and not self.predicate:
            raise ValueError("subject and single need a predicate and a value")
        return self


class Fact(Identified):
    text: str
    kind: FactKind = Field("other", description="A `rule` is a standing instruction.")
    project: str | None = Field(None, description="The one project in which it holds, if not in all.")
    due: datetime | None = Field(None, description="When a plan is for. Once that is over, it is history.")
    status: Status
    standing: Standing
    trust: float
    authority: Authority
    sources: list[str] = Field(description="The ids given with the messages that it rests on.")
    subject: str
    predicate: str | None
    value: str | None
    valid_from: datetime | None = Field(description="When it became true; failing that, when it was first said.")
    valid_to: datetime | None
    recorded_at: datetime = Field(description="When whyso came to believe it.")
    retired_at: datetime | None
    superseded_by: str | None
    contested_by: list[str]


def on_whose_word(fact: Fact) -> str:
    return "inferred by a model" if fact.authority == "inferred" else f"on the {fact.authority}'s word"


class Remembered(BaseModel):
    fact: Fact
    changed: list[Fact] = Field([], description="Other facts that it superseded or contested.")
    alike: list[Fact] = Field([], description="Like facts that still stand. `replaces` retires one.")
    receipt: str | None = Field(None, description="Of the owner's statement. `undo` takes it.")
    warnings: list[str] = []


class FactsRequest(PageRequest):
    status: Status | Literal["all"] | None = Field(None, description="Default: active and contested.")
    as_of: Time | None = Field(None, description="What was true then.")
    known_at: Time | None = Field(None, description="What was believed then.")
    containing: Label | None = Field(None, description="Only those with all of these words, or words that hold them.")
    kind: FactKind | None = None
    project: Label | None = Field(None, description="Only this project's. If empty, those that hold everywhere.")
    standing: Standing | None = Field(None, description="`permanent` gives the pinned ones.")
    order: FactOrder = Field("arrival", description="Only pages by arrival keep their places while facts are added.")


class FactPage(BaseModel):
    facts: list[Fact]
    next: str | None = Field(description="The cursor of the next page; null on the last.")
    total: int | None = Field(None, description="On all pages. Null by arrival, and for a past time.")


class Evidence(BaseModel):
    memory: str
    short_id: ShortId = ""
    source_id: str
    session: str
    quote: str
    role: StoredRole
    speaker: str | None
    at: datetime | None
    authority: Authority
    method: Method
    inferred_from: list[str] | None = Field(None, exclude=True)  # the ids given with the messages that a model cited


class Citation(Identified):
    """A memory or a fact that something was written from."""

    text: str
    status: Status
    at: datetime | None
    by: str
    note: str | None = Field(None, description="What outdates or contests it, or that a model wrote it.")


class Step(BaseModel):
    """One recorded change of a fact, and how it stood afterwards."""

    at: datetime
    by: str
    reason: str
    status: Status
    standing: Standing
    trust: float


class Explanation(BaseModel):
    fact: Fact
    evidence: list[Evidence]
    inferred_from: list[Citation] = Field([], description="What a model drew it from, if nobody said it.")
    replaced: list[Fact]
    replaced_by: Fact | None
    contradicted_by: list["Explanation"]
    steps: list[Step]


class WhyRequest(InSpace):
    about: Text = Field(description="A fact's or a memory's id, or a question.")


class HistoryRequest(InSpace):
    about: Label = Field(description="An entity's name, or a fact's id.")


class History(BaseModel):
    facts: list[Fact] = Field(description="In the order in which they were true.")


class Entity(BaseModel):
    id: str
    name: str
    aliases: list[str]
    maybe_same_as: list[str] = Field(description="What a model took for the same thing. Only the owner merges.")
    mentions: int
    facts: list[Fact]


class EntityRequest(InSpace):
    name: Label


class MergeRequest(EntityRequest):
    into: Label
