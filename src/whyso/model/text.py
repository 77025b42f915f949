"""The text fields that clients send, and their limits."""

import codecs
import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from whyso.model.errors import InvalidInputError, describe_problems

DEFAULT_SPACE = "default"
MAX_TEXT_CHARS = 500_000
MAX_LABEL_CHARS = 512
MAX_REQUEST_BYTES = 32_000_000
MAX_REQUEST_DEPTH = 32
MAX_REQUEST_KEYS = 200_000
MAX_SPACE_CHARS = 200


def repair(text: str) -> str:
    """Replace what no store can hold: half of a surrogate pair, and NUL."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", " ")


def depth_of(value: object) -> int:
    """How many levels of JSON it has."""
    depth, level = 0, [value]
    while level := [node for node in level if isinstance(node, dict | list | tuple)]:
        depth += 1
        level = [inner for node in level for inner in (node.values() if isinstance(node, dict) else node)]
    return depth


def _repaired(value: object) -> object:
    return repair(value) if isinstance(value, str) else value


def _label(value: object) -> object:
    # Ids are often numbers in people's files.
    return str(value) if type(value) is int else _repaired(value)


def _check_length(text: str) -> str:
    if len(text) > MAX_TEXT_CHARS:
        raise ValueError(f"has {len(text):,} characters and the limit is {MAX_TEXT_CHARS:,}; split it up")
    return text


def _check_not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    return text


def _check_space(name: str) -> str:
    if (
        not name
        or name != name.strip()
        or len(name) > MAX_SPACE_CHARS
        or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", name)
    ):
        raise ValueError(f"needs 1 to {MAX_SPACE_CHARS} printable characters, with no blank at either end")
    return name


def _check_encoding(name: str) -> str:
    try:
        b"text".decode(name, "backslashreplace")  # which codecs such as base64 and idna refuse
    except (LookupError, ValueError) as error:
        raise ValueError(f"{name[:40]!r} is not a text encoding; try cp1250, shift_jis or utf-16-le") from error
    return codecs.lookup(name).name


Query = Annotated[str, BeforeValidator(_repaired), AfterValidator(_check_length)]
Text = Annotated[Query, AfterValidator(_check_not_blank)]
Label = Annotated[str, Field(max_length=MAX_LABEL_CHARS), BeforeValidator(_label)]
Space = Annotated[str, AfterValidator(_check_space)]
Encoding = Annotated[str, AfterValidator(_check_encoding)]


class Request(BaseModel):
    """What a client sends. A misspelt field is refused: ignoring `spase` would mix spaces."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class InSpace(Request):
    space: Space = DEFAULT_SPACE


class PageRequest(InSpace):
    cursor: str | None = Field(None, description="The `next` of the page before.")
    limit: int = Field(200, ge=1, le=1000)


def _check_path(path: str) -> str:
    if not Path(path).is_absolute() or "\0" in path:
        raise ValueError("is not an absolute path")
    return path


AbsolutePath = Annotated[str, AfterValidator(_check_path)]


class AtPath(Request):
    path: AbsolutePath = Field(description="An absolute path on the service's machine.")


R = TypeVar("R", bound=Request)


def checked(kind: type[R], fields: Any) -> R:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InvalidInputError(describe_problems(error.errors())) from error
