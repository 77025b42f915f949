"""The spool's format: one JSON file for each write that a client hands over without waiting for the service.

A change here must still read the files of earlier releases.
"""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from whyso.model.memories import Message
from whyso.model.text import Label, Request, Space, Text
from whyso.model.tools import ToolCall


class _Entry(Request):
    format: Literal[1]
    space: Space


class SpooledMessages(_Entry):
    action: Literal["add"]
    messages: list[Message]


class SpooledUndo(_Entry):
    action: Literal["undo"]
    source: Label
    session: Label
    ids: list[Label]
    statements: list[Label] = Field([], description="The keys of the turn's calls to whyso_remember.")


class SpooledEnd(_Entry):
    action: Literal["end"]
    source: Label
    session: Label


class SpooledNote(_Entry):
    """A change to the agent's own notes. The old note is named by any part of its text."""

    action: Literal["note"]
    notebook: Label
    key: Label
    old_text: Text | None = None
    text: Text | None = None


class SpooledTool(_Entry):
    action: Literal["tool"]
    call: ToolCall


Spooled = SpooledMessages | SpooledUndo | SpooledEnd | SpooledNote | SpooledTool
SPOOLED: TypeAdapter[Spooled] = TypeAdapter(Annotated[Spooled, Field(discriminator="action")])
