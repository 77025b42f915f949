"""Messages going in, and memories coming out."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal, TypeGuard

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from whyso.model.ids import Identified
from whyso.model.text import InSpace, Label, PageRequest, Request, Text, depth_of, repair
from whyso.model.times import Time, Zone

MAX_MESSAGES = 1000
MAX_METADATA_CHARS = 16_000
MAX_METADATA_DEPTH = 16
_ONLY_OPENAIS = ("content", "name", "tool_calls", "function_call", "refusal", "annotations", "audio", "type")
_SILENT_ROLES = ("system", "developer", "tool", "function")

Role = Literal["user", "assistant"]
StoredRole = Literal["user", "assistant", "document"]


def _check_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        encoded = repair(json.dumps(metadata, ensure_ascii=False, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError("is not plain JSON") from error
    if len(encoded) > MAX_METADATA_CHARS:
        raise ValueError(f"is longer than {MAX_METADATA_CHARS:,} characters as JSON")
    if depth_of(metadata) > MAX_METADATA_DEPTH:
        raise ValueError(f"is nested more than {MAX_METADATA_DEPTH} levels deep")
    return dict(json.loads(encoded))


class Message(Request):
    """One thing said. (space, source, session, id) is its key: sending it again adds nothing."""

    text: Text
    id: Label | None = Field(None, description="The source's own id for it.")
    source: Label | None = Field(None, description="Where it came from, such as an app's name.")
    session: Label | None = Field(None, description="The conversation that it belongs to.")
    seq: int | None = Field(None, ge=0, lt=10**15, description="Its place there. Default: order of arrival.")
    role: Role = "user"
    speaker: Label | None = None
    project: Label | None = Field(None, description="The piece of work that it was said in, such as a repository.")
    at: Time | None = Field(None, description="When it was said.")
    tz: Zone | None = Field(None, description="The speaker's zone, such as Asia/Tokyo.")
    metadata: Annotated[dict[str, Any], AfterValidator(_check_metadata)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_openai(cls, given: object) -> object:
        """`content` stands for `text`, and `name` for `speaker`."""
        if not _is_openais(given):
            return given
        own = {key: value for key, value in given.items() if key not in _ONLY_OPENAIS}
        return {"text": _text_in(given.get("content")), "speaker": given.get("name")} | own


def _is_openais(message: object) -> TypeGuard[Mapping[str, Any]]:
    return isinstance(message, Mapping) and "text" not in message and ("content" in message or "tool_calls" in message)


def _text_in(content: object) -> object:
    if not isinstance(content, list):
        return content or ""
    parts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
    return "\n".join(part for part in parts if isinstance(part, str))


def spoken_among(messages: Any) -> Any:
    """Of an OpenAI-shaped chat: not the instructions, the tools' results, or the turns with no words."""

    def is_spoken(message: object) -> bool:
        if not _is_openais(message):
            return True
        return message.get("role") not in _SILENT_ROLES and bool(str(_text_in(message.get("content"))).strip())

    return list(filter(is_spoken, messages)) if isinstance(messages, list) else messages


class AddRequest(InSpace):
    wait: bool = Field(False, description="Return only once the messages are indexed.")
    messages: Annotated[list[Message], Field(max_length=MAX_MESSAGES), BeforeValidator(spoken_among)]


class Added(BaseModel):
    ids: list[str] = Field(description="The memory id of each message, in order.")
    added: int
    skipped: int = Field(description="How many were there already.")
    conflicts: list[str] = Field([], description="Skipped ids that hold another text, which was kept.")
    erased: int = Field(0, description="How many of the skipped were erased, and so were not stored again.")
    pending: int = Field(0, description="How many are stored but not yet fully indexed.")
    warnings: list[str] = []


class Memory(Identified):
    source_id: str
    source: str
    session: str
    seq: int
    text: str
    status: Literal["active", "retracted", "archived", "superseded", "proposed"]
    role: StoredRole
    speaker: str | None = None
    project: str | None = None
    at: datetime | None = None
    valid_to: datetime | None = Field(None, description="When an edit replaced it, or its source says that it ends.")
    derived: bool = Field(False, description="A model wrote it from something else, so it is no evidence.")
    metadata: dict[str, Any] | None = None


class MemoriesRequest(PageRequest):
    containing: Label | None = Field(None, description="Only those with all of these words, or words that hold them.")
    session: Label | None = None
    role: StoredRole | None = None
    latest_first: bool = False


class MemoryPage(BaseModel):
    memories: list[Memory]
    next: str | None = Field(description="The cursor of the next page; null on the last.")


class SpaceSummary(BaseModel):
    name: str
    memories: int
    facts: int


class Spaces(BaseModel):
    spaces: list[SpaceSummary]
