"""Reading JSON Lines and long JSON arrays one record at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from whyso.model.errors import InvalidInputError
from whyso.model.text import repair

JsonObject = dict[str, Any]

_LONGEST_LINE = 8_000_000  # the longest text, with every character escaped
LONGEST_RECORD = 200_000_000  # characters
_CHUNK = 1 << 20
_BETWEEN_VALUES = re.compile(r"[\s,:\ufeff]*")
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


class JsonStream:
    """Python's own decoder, a record at a time. ijson refuses the NaN, and garbles the half surrogates, of exports."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._decoder = json.JSONDecoder(strict=False)
        self._text, self._start, self._records = "", 0, 0

    def array(self) -> Iterator[Any]:
        self._enter("[")
        while not self._leaves("]"):
            record = self.value()
            self._records += 1
            yield record

    def keys(self) -> Iterator[str]:
        """Of an object. Read each one's `value` or `array` before asking for the next."""
        self._enter("{")
        while not self._leaves("}"):
            yield str(self.value())

    def next_character(self) -> str:
        while True:
            self._start = gap.end() if (gap := _BETWEEN_VALUES.match(self._text, self._start)) else self._start
            if self._start < len(self._text):
                return self._text[self._start]
            self._read_more()

    def value(self) -> Any:
        self.next_character()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._start)
            except json.JSONDecodeError as error:
                if not error.msg.startswith("Unterminated") and error.pos < len(self._text) - len(r"\ud83d\ude00"):
                    raise InvalidInputError(f"not JSON {self._place} ({error.msg.removesuffix(' at')})") from error
            except (RecursionError, ValueError) as error:
                raise InvalidInputError(f"record {self._records + 1:,}: {_TOO_DEEP}") from error
            else:
                if end < len(self._text) or not isinstance(value, int | float):  # a number may go on
                    self._start = end
                    return value
            self._read_more()

    @property
    def _place(self) -> str:
        return f"in record {self._records + 1:,}; those before it were read"

    def _enter(self, bracket: str) -> None:
        if not self._leaves(bracket):
            raise InvalidInputError(f"not JSON that opens with {bracket}")

    def _leaves(self, bracket: str) -> bool:
        is_next = self.next_character() == bracket
        self._start += is_next
        return is_next

    def _read_more(self) -> None:
        held = len(self._text) - self._start
        if held > LONGEST_RECORD:
            raise InvalidInputError(f"more than {LONGEST_RECORD:,} characters {self._place}")
        if not (more := self._file.read(max(_CHUNK, held))):  # doubling keeps the retries linear
            raise InvalidInputError(f"the file is cut off {self._place}")
        self._text, self._start = self._text[self._start :] + more, 0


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
