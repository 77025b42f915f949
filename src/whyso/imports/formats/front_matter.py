"""YAML, and the block of it that opens a note. Every scalar stays a string: `No` is a name, and `0012` an id."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from whyso.model.errors import InvalidInputError

_LONGEST_YAML = 1_000_000
_DEEPEST = 32
_BLOCK = re.compile(
    r"""\s*---[ \t]*\n\s*?(?=(?:#[^\n]*+\n)*[^\W\d][\w -]{0,60}:(?:\s|\Z)|["'{]|---)(.*?)^(?:---|\.\.\.)[ \t]*$""",
    re.S | re.M,
)
_SIMPLE_LINE = re.compile(r"^([\w-]+) ?:[ \t]+(.+)$", re.MULTILINE)


@dataclass
class FrontMatter:
    body: str  # with blank lines in its place, so that line numbers hold
    blocks: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None

    def first(self, *keys: str) -> str:
        return next(iter(self.listed(*keys)), "")

    def listed(self, *keys: str) -> list[str]:
        values = (self.fields.get(key) for key in keys)
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        return [item.strip() for item in items if isinstance(item, str) and item.strip() not in ("", "null", "~")]


def split_front_matter(text: str) -> FrontMatter:
    """Some tools stack a second block on a note's own."""
    found, end = FrontMatter(text), 0
    while len(found.blocks) < 2 and (block := _BLOCK.match(text, end)):
        try:
            fields = load_yaml(block[1])
        except InvalidInputError as error:
            if found.blocks:  # a paragraph between two rules
                break
            found.problem = error.message
            fields = {key: value.strip().strip("\"'") for key, value in _SIMPLE_LINE.findall(block[1])}
        if not isinstance(fields, dict | None):
            break
        found.blocks.append(block[1])
        found.fields |= {str(key).strip().lower(): value for key, value in (fields or {}).items()}
        end = block.end()
    found.body = "\n" * text.count("\n", 0, end) + text[end:]
    return found


def load_yaml(text: str) -> Any:
    if len(text) > _LONGEST_YAML:
        raise InvalidInputError(f"YAML may have up to {_LONGEST_YAML:,} characters")
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST or isinstance(event, yaml.AliasEvent):  # a few aliases can stand for gigabytes
                raise InvalidInputError(f"YAML may nest {_DEEPEST} levels deep, and may not use *aliases")
        return next((each for each in yaml.load_all(text, yaml.BaseLoader) if each), None)
    except yaml.MarkedYAMLError as error:
        line = f" in its line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InvalidInputError(f"not valid YAML{line} ({error.problem})") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise InvalidInputError("not valid YAML: it has a character that YAML forbids") from error
