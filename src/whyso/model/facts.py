"""Facts: claims that rest on memories."""

from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.text import DEFAULT_SPACE, Label, Request, Space, Text

Status = Literal["active", "contested", "superseded", "retracted", "archived"]
Standing = Literal["provisional", "crystallized", "permanent"]
Authority = Literal["owner", "user", "document", "assistant", "inferred"]
Method = Literal["rule", "explicit", "model"]


class RememberRequest(Request):
    space: Space = DEFAULT_SPACE
    text: Text
    id: Label | None = Field(None, description="Your id for this statement, so that a retry adds nothing.")
    wait: bool = Field(True, description="Return only once it is indexed.")


class Fact(BaseModel):
    id: str
    text: str
    status: Status
    standing: Standing
    trust: float
    authority: Authority
    sources: list[str] = Field(description="The ids given with the messages that it rests on.")


class Remembered(BaseModel):
    fact: Fact
    warnings: list[str] = []


class FactPage(BaseModel):
    facts: list[Fact]
    next: str | None = Field(description="The cursor of the next page; null on the last.")
