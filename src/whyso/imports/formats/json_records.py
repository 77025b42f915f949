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
_PARSER = ijson.get_backend("python")  # the one in C refuses or garbles the half surrogates that exports hold
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_DEEPEST = 200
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
    """The values at one of ijson's paths."""
    count = unfinished = 0

    def read(size: int) -> bytes:
        nonlocal unfinished
        # Reading more as a record grows keeps a very long string from taking quadratic time.
        text = file.read(size and max(size, unfinished))
        if (unfinished := unfinished + len(text)) > LONGEST_RECORD:
            raise InvalidInputError(f"more than {LONGEST_RECORD:,} characters in record {count + 1:,}")
        return text.encode(errors="replace")

    try:
        events = _PARSER.basic_parse(SimpleNamespace(read=read), use_float=True, multiple_values=True)
        for record in _PARSER.items(_PARSER.parse(_shallow(events)), path):
            count, unfinished = count + 1, 0
            yield record
    except (ijson.JSONError, ValueError) as error:
        fault = "the file is cut off" if isinstance(error, ijson.IncompleteJSONError) else "not JSON"
        raise InvalidInputError(
            f"{fault} in record {count + 1:,}" + "; those before it were read" * bool(count)
        ) from error


def _shallow(events: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    depth = 0
    for event in events:
        if (depth := depth + _NESTING.get(event[0], 0)) > _DEEPEST:
            raise InvalidInputError(_TOO_DEEP)
        yield event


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
