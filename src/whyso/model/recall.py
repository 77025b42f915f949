"""A question, and what comes back."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from whyso.model.facts import Explanation, Status
from whyso.model.ids import Identified
from whyso.model.memories import StoredRole
from whyso.model.text import InSpace, Label, Query
from whyso.model.times import Time

DEFAULT_LIMIT = 10
DEFAULT_BUDGET = 1000
MOST_AMONG = 100_000

Seen = Annotated[list[Label], Field(max_length=5000)]
Agent = Annotated[Label | None, Field(description="Who is asking, for the record of what agents were told.")]
Kind = Literal["memory", "fact"]
Degradation = Literal["keyword_failed", "dense_failed", "embedder_changed", "hop_failed"]
Silence = Literal["small_talk", "nothing_relevant", "over_budget", "already_seen"]
Omission = Literal[
    "nothing_relevant", "small_talk", "outdated", "old_answer", "earlier_request", "another_project",
    "not_close", "weaker", "never_used", "said_already", "already_seen", "over_budget",
]  # fmt: skip


class RecallRequest(InSpace):
    query: Query
    limit: int = Field(DEFAULT_LIMIT, ge=1, le=1000, description="The most hits to return.")
    budget: int = Field(DEFAULT_BUDGET, ge=0, le=1_000_000, description="The most tokens in `context`.")
    as_of: Time | None = Field(None, description="What was true then: later messages are left out.")
    known_at: Time | None = Field(None, description="What had been stored by then.")
    session: Label | None = Field(None, description="The conversation that is asking.")
    project: Label | None = Field(None, description="Facts of other projects are left out, unless `query` names them.")
    agent: Agent = None
    record: bool = Field(True, description="False promises that this recall writes nothing.")
    seen: Seen = Field([], description="The `shown` of earlier replies. Those lines are left out unless they changed.")
    recent: list[Query] = Field([], max_length=20, description="The turns before, which a vague query borrows from.")
    among: list[Label] | None = Field(
        None, min_length=1, max_length=MOST_AMONG, description="Only these memories, by whole id, and their facts."
    )


class AgentsQuery(RecallRequest):
    """An agent wrote it, perhaps from words that were private, so it is counted and not kept."""


class ProfileRequest(InSpace):
    project: Label | None = Field(None, description="Its facts and rules are added to those that hold everywhere.")
    session: Label | None = Field(None, description="Recall leaves these lines out of this conversation's blocks.")
    as_of: Time | None = Field(None, description="What was true then, and what was coming up.")
    seen: Seen = Field([], description="As in recall.")
    agent: Agent = None
    conversation: Label | None = Field(None, description="As `session`, but only for that record.")
    record: bool = Field(True, description="False leaves it out of that record, and of the count of tokens.")


class Line(BaseModel):
    """One line of a block or a profile."""

    text: str
    ids: list[str] = Field(description="What it cites.")
    why: str = Field(description="Why it is there, in words.")


class Profile(BaseModel):
    context: str = Field(description="The text to put in a prompt, of 900 tokens at most; empty when nothing is known.")
    cited: list[str] = Field([], description="The id of each fact that has a line in `context`.")
    shown: list[str] = Field(description="A fingerprint of each line, to pass to recall as `seen`.")
    lines: list[Line] = []


class Via(BaseModel):
    """The edge that brought an item."""

    anchor: str = Field(description="The id of the anchor that the hop started from, or a situation's name.")
    edge: str = Field(description="The relationship type.")
    tier: str | None = None
    weight: float
    reason: str = Field(description="The same, in words.")
    exploring: bool = Field(False, description="It had an exploration slot, and did not win one by weight.")


class Item(Identified):
    kind: Kind
    text: str
    status: Status
    at: datetime | None
    score: float
    sources: list[str] = Field(description="The ids given with the messages behind it.")
    role: StoredRole | None = None
    speaker: str | None = None
    signals: dict[str, float] = Field({}, description="What each lane and signal added to the score.")
    via: Via | None = Field(None, exclude_if=lambda via: via is None)


class Recalled(BaseModel):
    context: str = Field(description="The block to put in a prompt; empty when nothing is relevant.")
    hits: list[Item] = Field(description="The ranking behind it, best first.")
    related: list[Item] = Field(description="The items under Related Memory.")
    degraded: list[Degradation] = Field(description="The parts of recall that did not work.")
    warnings: list[str] = Field([], description="The cause of each, in words.")
    silence: Silence | None = Field(None, description="Why `context` is empty, if it is.")
    tokens: int = Field(0, description="The estimated size of `context`.")
    cited: list[str] = Field([], description="The id of each item that has a line in `context`.")
    shown: list[str] = Field([], description="A fingerprint of each line in `context`, to pass back as `seen`.")
    lines: list[Line] = Field([], description="Each line in `context`, with its reason.")
    left_out: dict[str, Omission] = Field({}, description="For each hit that has no line, by id, the reason.")


class Why(BaseModel):
    beliefs: list[Explanation]
    memories: list[Item] = Field([], description="What was said, where no fact answers the question.")
