"""Reading JSON Lines and long JSON arrays one record at a time."""

import json
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, TextIO

import ijson

from whyso.model.errors import InvalidInputError
from whyso.model.text import repair

JsonObject = dict[str, Any]

_LONGEST_LINE = 8_000_000  # the longest text, with every character escaped
LONGEST_RECORD = 200_000_000  # characters
_NOT_AN_OBJECT = 'not a JSON object such as {"text": "…"}'
_TOO_DEEP = "its JSON is nested too deeply or holds an enormous number"


def numbered_lines(file: TextIO, longest: int = _LONGEST_LINE) -> Iterator[tuple[int, str]]:
    """Those that are not blank. An overlong line is cut short rather than held in memory."""
    number = 0
    while line := file.readline(longest + 1):
        number += 1
        if line.strip("\ufeff\x1a \t\n"):
            yield number, line
        while line and not line.endswith("\n"):
            line = file.readline(_LONGEST_LINE)


def object_on(line: str, longest: int = _LONGEST_LINE) -> JsonObject:
    if len(line) > longest:
        raise InvalidInputError(f"the line is longer than {longest:,} characters")
    try:
        record = json.loads(line.strip("\ufeff\x1a\n"), strict=False)
    except json.JSONDecodeError as error:
        raise InvalidInputError(f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}") from error
    except (RecursionError, ValueError) as error:
        raise InvalidInputError(_TOO_DEEP) from error
    if not isinstance(record, dict):
        raise InvalidInputError(_NOT_AN_OBJECT)
    return record


def records_in(file: TextIO, path: str = "item") -> Iterator[Any]:
    """The values at one of ijson's paths. Its C parser would refuse or garble the half surrogates that exports hold."""
    count = 0
    bytes_of = SimpleNamespace(read=lambda size: file.read(size).encode(errors="replace"))
    try:
        for record in ijson.get_backend("python").items(bytes_of, path, use_float=True, multiple_values=True):
            count += 1
            yield record
    except (ijson.JSONError, ValueError) as error:
        is_cut_off = isinstance(error, ijson.IncompleteJSONError)
        fault = "the file is cut off" if is_cut_off else "not JSON"
        raise InvalidInputError(f"{fault} in record {count + 1:,}; those before it were read") from error


def lowered(record: object) -> JsonObject:
    if not isinstance(record, dict):
        raise InvalidInputError(_NOT_AN_OBJECT)
    return {repair(key).strip().lower(): value for key, value in record.items()}


def as_object(value: object) -> JsonObject:
    """Formats drift, and a part that is missing or of another type holds nothing to import."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def text_blocks(content: object) -> list[str]:
    """Anthropic's content: a string, or blocks of which only those of type `text` were said."""
    if isinstance(content, str):
        return [content]
    return [as_text(block.get("text")) for block in map(as_object, as_list(content)) if block.get("type") == "text"]


def first_keys(opening: str) -> set[str]:
    """The first object's own keys, in lower case, as far as the opening of a file shows them."""
    keys, depth = set(), 0
    for token in re.finditer(r'"((?:[^"\\]|\\.)*+)"(\s*:)?|[{}]', opening):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[0] == "}" and depth <= 0:
            break
        if token[2] and depth == 1:
            keys.add(token[1].lower())
    return keys
