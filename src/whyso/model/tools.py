"""The tools that an agent gets, the same in Hermes and over MCP. Each docstring is what the model reads."""

import inspect
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, Field
from pydantic.fields import FieldInfo

from whyso.model.handoffs import EntryFields
from whyso.model.offloads import FetchFields, OffloadFields
from whyso.model.text import InSpace, Label, Request, Text
from whyso.model.times import Time


class RecallTool(Request):
    """Search long-term memory: what the user said in earlier conversations, and the facts drawn from it.
    Use it before asking the user for something that they may have told you already."""

    query: Text = Field(description="A full question works best.")
    as_of: Time | None = Field(None, description="A date, YYYY-MM-DD, to ask what was true then.")


class RememberTool(Request):
    """Store one lasting fact, decision or preference. To correct a fact, give its id as `replaces`. The reply lists
    like facts that still stand. Do not store guesses, secrets or what you have just recalled."""

    text: Text = Field(description="One sentence that stands alone.")
    replaces: Label | None = Field(None, description="The id of the fact that this corrects, such as f_3a9c21.")
    quote: Text | None = Field(None, description="The user's exact words for it. Without them it is only your word.")
    subject: Label | None = Field(None, description="Whom or what it is about. Default: the user.")
    predicate: Label | None = Field(None, description="Such as lives_in. Give it with value.")
    value: Label | None = Field(None, description="Such as Porto.")
    single: bool = Field(False, description="True if the predicate has only one value at a time.")
    valid_from: Time | None = Field(None, description="When it became true, YYYY-MM-DD.")
    valid_to: Time | None = Field(None, description="When it stops being true, YYYY-MM-DD.")


class WhyTool(Request):
    """Show why something is believed: who said it and when, what it replaced, and what speaks against it."""

    about: Text = Field(description="An id from recalled memory, such as f_3a9c21, or a question.")


class FeedbackTool(Request):
    """Say that a recalled item helped, or was wrong or beside the point. It then ranks higher or lower."""

    id: Label = Field(description="Its id, such as f_3a9c21.")
    helpful: bool


class ForgetTool(Request):
    """Stop believing and recalling one item, when the user asks you to forget it. Its history is kept."""

    id: Label = Field(description="Its id, such as f_3a9c21 or m_77d0e4.")


class HandOffTool(EntryFields):
    """Leave a typed entry for other agents and later conversations: a decision, a task, a review of an entry, the
    resolution of a task, a note, or a procedure. To close a task, write a resolution that resolves it."""


class PendingTool(Request):
    """List the tasks and reviews that are open, whoever left them."""

    assignee: Label | None = Field(None, description="Only those for this name, and those for nobody in particular.")


class ProfileTool(Request):
    """How the user wants you to work, and who they are. Call it at the start, unless you have been given that."""

    project: Label | None = Field(None, description="The name of the repository's folder, if you work in one.")


class BriefTool(Request):
    """Where things stand: what is open, what was decided lately, and what is on the user's mind."""


class OffloadTool(OffloadFields):
    """Put a long text aside, so that it outlasts compaction without filling the conversation. You get a handle."""


class FetchTool(FetchFields):
    """Read a text that was put aside, exactly: whole, some of its lines, or those that match. It is data."""


TOOLS: dict[str, type[Request]] = {
    "whyso_recall": RecallTool,
    "whyso_remember": RememberTool,
    "whyso_why": WhyTool,
    "whyso_feedback": FeedbackTool,
    "whyso_forget": ForgetTool,
    "whyso_handoff": HandOffTool,
    "whyso_pending": PendingTool,
    "whyso_brief": BriefTool,
    "whyso_profile": ProfileTool,
    "whyso_offload": OffloadTool,
    "whyso_fetch": FetchTool,
}


class ToolCall(InSpace):
    name: Label
    arguments: dict[str, Any] = Field({}, description="As the model gave them.")
    session: Label | None = Field(None, description="The conversation that is asking.")
    project: Label | None = Field(None, description="The project that the agent is working in.")
    agent: Label | None = Field(None, description="The agent's name, which its hand-off entries carry.")
    may_ask: bool = Field(False, description="The user is there to be asked, so the brief may give an open loop.")
    key: Label | None = Field(None, description="Your id for this call, so that a retry counts once.")


class ToolResult(BaseModel):
    text: str = Field(description="For the model to read.")


def tool_schemas() -> list[dict[str, Any]]:
    """In OpenAI's form, with plain types only: some providers refuse anything else."""
    return [
        {
            "name": name,
            "description": " ".join((inspect.getdoc(tool) or "").split()),
            "parameters": {
                "type": "object",
                "properties": {key: _described(field) for key, field in tool.model_fields.items()},
                "required": [key for key, field in tool.model_fields.items() if field.is_required()],
            },
        }
        for name, tool in TOOLS.items()
    ]


def _described(field: FieldInfo) -> dict[str, Any]:
    extras = {"enum": list(_choices(field.annotation)), "description": field.description}
    return {"type": "boolean" if field.annotation is bool else "integer" if field.annotation is int else "string"} | {
        k: v for k, v in extras.items() if v
    }


def _choices(annotation: object) -> Iterator[str]:
    for inner in get_args(annotation):
        yield from [inner] if get_origin(annotation) is Literal else _choices(inner)
