"""The journal: what a model thought while wandering through memory. None of it is memory."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from whyso.model.facts import Citation
from whyso.model.text import InSpace, Label

ThoughtKind = Literal["association", "interpretation", "claim", "what_if"]
ReadingScope = Literal["all", "association", "interpretation", "claim", "what_if", "review", "digest"]
ActKind = Literal[
    "remember", "reword", "correct", "pin", "unpin", "helpful", "unhelpful", "forget", "undo",
    "approve", "approve_both", "reject", "useful", "too_mechanical", "wrong", "not_now",
]  # fmt: skip

_DONE: dict[ActKind, str] = {
    "remember": "added",
    "reword": "reworded",
    "correct": "corrected",
    "pin": "pinned",
    "unpin": "unpinned",
    "helpful": "marked as helpful",
    "unhelpful": "marked as unhelpful",
    "forget": "forgot",
    "undo": "brought back",
    "approve": "approved",
    "approve_both": "kept both sides of",
    "reject": "rejected",
    "useful": 'said "useful" when asked about',
    "too_mechanical": 'said "too mechanical" when asked about',
    "wrong": 'said "wrong" when asked about',
    "not_now": 'said "not now" when asked about',
}


class Thought(BaseModel):
    id: str
    kind: ThoughtKind
    text: str
    at: datetime
    expires_at: datetime | None
    shared_at: datetime | None
    sources: list[Citation]
    walk: list[str] = Field(description="The ids of all the memories that the model saw.")
    token: str | None = Field(None, description="For a claim that awaits the owner: approving makes it a fact.")

    @computed_field(description="It is a what-if from a rehearsal.")  # type: ignore[prop-decorator]
    @property
    def simulated(self) -> bool:
        return self.kind == "what_if"


class Trace(BaseModel):
    at: datetime
    scope: ReadingScope
    thoughts: int


class JournalRequest(InSpace):
    kind: ThoughtKind | None = None
    keep: Label | None = Field(None, description="The id of a thought that is not to expire.")


class Journal(BaseModel):
    thoughts: list[Thought]
    readings: list[Trace] = Field(description="The latest times that it was read, this one first.")


class Change(BaseModel):
    """What an agent, or a message, did to memory without the owner."""

    kind: Literal["forgotten", "replaced"]
    id: str = Field(description="Of the fact or the memory. `undo` takes it.")
    text: str
    replaced_by: str | None = None
    at: datetime


class Act(BaseModel):
    """What the owner did, and can take back."""

    receipt: str = Field(description="`undo` takes it.")
    kind: ActKind
    id: str | None = Field(description="Of the fact or the memory that it was about.")
    text: str | None
    at: datetime

    @computed_field(description='The same in words, as in "you pinned".')  # type: ignore[prop-decorator]
    @property
    def verb(self) -> str:
        return _DONE[self.kind]


class Changes(BaseModel):
    changes: list[Change]
    acts: list[Act] = Field([], description="The owner's own, the latest first.")


class Digest(BaseModel):
    changes: list[Change] = Field([], description="Those that the owner has not been told of before today.")
    thought: Thought | None = Field(description="Usually there is none.")
