"""What whyso brings up by itself, how the owner answers that, and what it rehearses."""

from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, Field

from whyso.model.facts import Citation
from whyso.model.text import InSpace, Label

LoopKind = Literal["plan", "promise", "question", "belief"]
Reaction = Literal["useful", "too_mechanical", "wrong", "not_now"]
LOOP_KINDS: tuple[LoopKind, ...] = get_args(LoopKind)
REACTIONS: tuple[Reaction, ...] = get_args(Reaction)
TOKEN_CHARS = 10

UNFINISHED: dict[LoopKind, str] = {
    "plan": "its date has passed, with no word of how it went",
    "promise": "meant to be done, with no word since",
    "question": "left undecided",
    "belief": "said long ago, and may have changed",
}


class OpenLoop(BaseModel):
    token: str
    kind: LoopKind
    text: str = Field(description="The user's own words.")
    source: Citation
    weight: float = Field(description="It halves each week.")


class Spoken(BaseModel):
    """A thought that was shared, or a loop that an agent was given to raise."""

    token: str
    kind: LoopKind | Literal["thought"]
    text: str
    at: datetime
    is_answered: bool = Field(description="Of a loop: the user has spoken of it since.")
    reaction: Reaction | None


class Loops(BaseModel):
    open: list[OpenLoop] = Field(description="Those that have not been raised, the heaviest first.")
    spoken: list[Spoken] = Field(description="The latest first.")
    quiet_until: datetime | None = Field(description="Nothing is brought up before then.")
    muted: list[str] = Field(description="The kinds that are not brought up, since they were called wrong.")


def _as_a_code(words: object) -> object:
    return "_".join(words.lower().replace("-", " ").split()) if isinstance(words, str) else words


class ReactRequest(InSpace):
    reaction: Annotated[Reaction, BeforeValidator(_as_a_code)]
    token: Label | None = Field(None, description="Default: the latest thing that was brought up.")


class Imagined(BaseModel):
    request: str = Field(description="Nobody has asked this.")
    need: str = Field(description="What an agent would want to know for it.")
    given: list[Citation] = Field(description="What its block would hold, besides plans. If none, memory lacks it.")


class Rehearsal(BaseModel):
    simulated: Literal[True] = True
    plan: Citation
    due: datetime
    requests: list[Imagined]


class Rehearsals(BaseModel):
    rehearsals: list[Rehearsal] = Field(description="The soonest first.")
