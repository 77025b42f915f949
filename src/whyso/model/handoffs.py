"""Hand-offs: typed entries that one agent or conversation leaves for the next, and the brief that sums them up."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from whyso.model.ids import Identified, ShortId
from whyso.model.initiative import OpenLoop
from whyso.model.text import AtPath, InSpace, Label, Request, Text

_AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)

EntryType = Literal["decision", "task", "review", "resolution", "note", "procedure"]
EntryStatus = Literal["open", "blocked", "done", "dropped"]
Outcome = Literal["success", "failure", "partial"]


class EntryFields(Request):
    """The descriptions are also what an agent reads."""

    type: Annotated[EntryType, _AnyCase] = Field(description="decision, task, review, resolution, note or procedure.")
    text: Text = Field(description="It must stand alone. A procedure has its title on the first line, then its steps.")
    status: Annotated[EntryStatus | None, _AnyCase] = Field(
        None, description="open, blocked, done or dropped. A task is open. A resolution gives it to what it resolves."
    )
    assignee: Label | None = Field(None, description="Who is to act on it.")
    outcome: Annotated[Outcome | None, _AnyCase] = Field(None, description="success, failure or partial.")
    reviews: Label | None = Field(None, description="The id of the entry that this reviews.")
    revises: Label | None = Field(None, description="The id of the entry that this replaces.")
    resolves: Label | None = Field(None, description="The id of the task that this closes, or of a procedure it used.")

    @model_validator(mode="after")
    def _check_resolves(self) -> Self:
        if self.resolves and self.type != "resolution":
            raise ValueError("only a resolution resolves another entry")
        return self


class HandOffRequest(EntryFields, InSpace):
    id: Label | None = Field(None, description="Your id for this entry, so that a retry adds nothing.")
    by: Label | None = Field(None, description="The name of the agent that writes it.")
    session: Label | None = Field(None, description="The conversation, by which a training set is split.")
    project: Label | None = Field(None, description="If that is later left out, the entry is not trained on.")


class Entry(Identified):
    """As it stands after the entries that resolve or revise it."""

    type: EntryType
    text: str
    by: str
    at: datetime
    status: EntryStatus | Literal["revised"] | None
    assignee: str | None = None
    outcome: Outcome | None = None
    trust: float | None = Field(None, description="Of a procedure that whyso has learned.")
    reviews: str | None
    revises: str | None
    resolves: str | None
    links: list[str] = Field([], exclude=True)  # those three, as they are printed


class PendingRequest(InSpace):
    assignee: Label | None = Field(None, description="Only theirs, and those for nobody in particular.")


class Pending(BaseModel):
    entries: list[Entry] = Field(description="Those that are open or blocked, the oldest first.")


class Concern(BaseModel):
    """Something that has come up more than once in the last few days."""

    topic: str
    mentions: int
    weight: float
    at: datetime
    quote: str = Field(description="The latest words on it.")
    memory: str
    short_id: ShortId = ""


class BriefRequest(InSpace):
    session: Label | None = Field(None, description="A conversation with the user. Only then is a loop given, once.")


class Brief(BaseModel):
    context: str = Field(description="The block to put in a prompt; empty when there is nothing to say.")
    open: list[Entry]
    decided: list[Entry]
    on_mind: list[Concern]
    loop: OpenLoop | None = Field(None, description="Something unfinished, for the agent to raise.")


class SkillRequest(AtPath, InSpace):
    """`path` is the folder of skills."""

    id: Label
    confirm: bool = Field(False, description="Without it, this is a preview.")


class Skill(BaseModel):
    path: str
    text: str
    written: bool
