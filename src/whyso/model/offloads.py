"""Long texts that are put aside, and fetched again by their handles. They are not memories."""

import re
from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field, model_validator

from whyso.model.text import MAX_TEXT_CHARS, InSpace, Label, Request, Text

HANDLE = "o_"


class OffloadFields(Request):
    text: Text = Field(description="A log, a tool's output, or any other long text.")
    title: Label | None = Field(None, description="A few words on what it is.")


class OffloadRequest(OffloadFields, InSpace):
    session: Label | None = Field(None, description="The conversation, with which it can be erased.")
    project: Label | None = None
    id: Label | None = Field(None, description="Your id for this text, so that a retry adds nothing.")


class Offload(BaseModel):
    handle: str
    outline: str = Field(description="One line: its title or first line, its size, and where it first reports trouble.")
    at: datetime
    expires_at: datetime


class OffloadsRequest(InSpace):
    project: Label | None = Field(None, description="Leave out those of other projects.")


class Offloads(BaseModel):
    offloads: list[Offload] = Field(description="The latest first.")
    context: str = Field(description="The latest of the last day, to put in a prompt; empty if there are none.")


class FetchFields(Request):
    handle: Label = Field(description="Such as o_5c1e07ab.")
    lines: Label | None = Field(None, description="Only these lines, as in 120-180, 120- or 120.")
    search: Label | None = Field(
        None, description="Only the lines that hold this text, in any case, with their numbers."
    )
    offset: int = Field(0, ge=0, description="Skip this many characters of the result, to read on where it was cut.")

    @model_validator(mode="after")
    def _check_choice(self) -> Self:
        if self.lines and not re.fullmatch(r" *[1-9]\d{0,8} *(?:[-–:] *\d{0,9})? *", self.lines):
            raise ValueError("lines must look like 120-180, 120- or 120, and are counted from 1")
        if self.search is not None and ("\n" in self.search or not self.search):
            raise ValueError("search needs some text within one line")
        return self


class FetchRequest(FetchFields, InSpace):
    limit: int = Field(10 * MAX_TEXT_CHARS, ge=1, description="The most characters to return.")


class Fetched(BaseModel):
    text: str = Field(description="Exactly as it was stored, after redaction.")
    lines: int = Field(description="How many lines were chosen.")
    next: int | None = Field(description="The `offset` to read on from, if it was cut.")
