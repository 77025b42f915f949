"""Copies of settled facts in a Hindsight server, and the advice that it gives."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.text import InSpace, Text


class Copy(BaseModel):
    """One entry in the ledger of what was sent."""

    document: str = Field(description="Its id in Hindsight.")
    state: Literal["sending", "sent", "to_retract", "retracted"]
    fact: str | None = Field(description="Null once the fact is erased, or the copy retracted.")
    text: str | None
    sent_at: datetime
    retracted_at: datetime | None


class Copies(BaseModel):
    bank: str | None = Field(description="This space's own, once anything has been sent.")
    switches: dict[str, bool]
    counts: dict[str, int] = Field(description="By state.")
    copies: list[Copy] = Field(description="The latest 200.")


class AdviceRequest(InSpace):
    question: Text
    reflect: bool = Field(False, description="Have Hindsight's model answer, instead of listing what it recalls.")


class Advice(BaseModel):
    advice: list[str] = Field(description="Hindsight's words. They are no evidence, and are not stored.")
    context: str = Field(description="The same, marked as advice, to put in a prompt; empty if there is none.")
