"""What agents were told."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.recall import Line
from whyso.model.text import InSpace, Label

Occasion = Literal["profile", "prompt", "search"]


class ToldRequest(InSpace):
    agent: Label | None = None
    session: Label | None = None
    limit: int = Field(20, ge=1, le=200)
    skip: int = Field(0, ge=0, le=1_000_000, description="How many of the latest to pass over.")


class ToldLine(Line):
    was_used: bool = Field(False, description="The reply drew on it.")


class Telling(BaseModel):
    at: datetime
    occasion: Occasion = Field(description="The start of a conversation, the user's prompt, or an agent's own search.")
    agent: str | None
    session: str | None
    project: str | None
    prompt: str | None = Field(description="It is kept only for the user's turns in a named conversation.")
    lines: list[ToldLine]
    is_exact: bool = Field(description="False after an erasure: each line is then its item as that reads now.")
    silence: str | None = Field(description="Why it was told nothing, in words.")
    tokens: int


class Told(BaseModel):
    tellings: list[Telling] = Field(description="The latest first.")
    agents: list[str] = Field(description="All that have been told anything lately.")
    total: int
