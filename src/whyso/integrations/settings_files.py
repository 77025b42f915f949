"""whyso's entries in an agent's settings files: putting them in, and taking them out so that no trace is left."""

import json
import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from whyso.integrations.changes import read_text
from whyso.integrations.json_text import JsonText
from whyso.model.errors import SetupError

# For each place that was missing or empty before we wrote to it, by its path: null, or its text. "" is the file.
Earlier = dict[str, str | None]

_MEND = "Mend it, and run this again. Nothing was changed."
_OUR_TABLES = re.compile(
    r"(?:\r?\n)?^[ \t]*\[mcp_servers\.whyso(?:\.[^\]\n]*)?\].*(?:(?:\n[ \t\r]*(?:#.*)?)*\n[ \t]*[^\s\[#].*)*\n?",
    re.MULTILINE,
)


class JsonSettings:
    def __init__(self, path: Path, earlier: Earlier) -> None:
        self.path, self.before, self.earlier = path, read_text(path), dict(earlier)
        self._is_blank = not (self.before or "").strip("\ufeff \t\r\n")
        self._json = JsonText("{}\n" if self._is_blank else self.before or "")
        try:
            settings = json.loads(self._json.text.removeprefix("\ufeff"))
        except json.JSONDecodeError as error:
            cause = f"it is not valid JSON at line {error.lineno} ({error.msg.removesuffix(' at')})"
            raise SetupError(f"Cannot read {path}: {cause}.", _MEND) from error
        if not isinstance(settings, dict):
            raise SetupError(f"Cannot read {path}: line 1 does not open an object of settings.", _MEND)

    @property
    def text(self) -> str | None:
        """None if there is to be no file."""
        if self._json.get([]):
            return self._json.text
        return self.earlier.get("", self.before if self._is_blank else self._json.text)

    def get(self, *path: str) -> Any:
        return self._json.get(path)

    def put(self, path: Sequence[str], value: object) -> None:
        """Under the path's last key."""
        if self.get(*path) != value:
            self._make_room(path[:-1], dict)
            if self._json.source(path):
                self._json.remove(path)
            self._json.append(path[:-1], value, path[-1])

    def put_among(self, path: Sequence[str], value: object, is_ours: Callable[[Any], bool]) -> None:
        """In the list at that path, in place of what we put there before."""
        listed = self.get(*path)
        if not isinstance(listed, list) or list(filter(is_ours, listed)) != [value]:
            self._make_room(path, list)
            self._take_from_list(path, is_ours)
            self._json.append(path, value)

    def take(self, path: Sequence[str]) -> None:
        self._json.remove(path)
        self._tidy(path[:-1])

    def take_among(self, path: Sequence[str], is_ours: Callable[[Any], bool]) -> None:
        if isinstance(listed := self.get(*path), list) and any(map(is_ours, listed)):
            self._take_from_list(path, is_ours)
            self._tidy(path)

    def _take_from_list(self, path: Sequence[str], is_ours: Callable[[Any], bool]) -> None:
        for number, each in reversed(list(enumerate(self.get(*path)))):
            if not is_ours(each):
                continue
            handlers = each.get("hooks", [])  # the user may have put one of their own in our group
            if all(map(is_ours, handlers)):
                self._json.remove([*path, number])
            else:
                for place in reversed([place for place, handler in enumerate(handlers) if is_ours(handler)]):
                    self._json.remove([*path, number, "hooks", place])

    def _make_room(self, path: Sequence[str], kind: type) -> None:
        if not self.get():
            self.earlier[""] = self.before
        for depth in range(1, len(path) + 1):
            place, wanted = path[:depth], kind if depth == len(path) else dict
            value, source = self.get(*place), self._json.source(place)
            if value is not None and not isinstance(value, wanted):
                line = self._json.text.count("\n", 0, self._json.text.find(json.dumps(place[-1]))) + 1
                what = "a list" if wanted is list else "an object"
                raise SetupError(
                    f"Cannot change {self.path}: `{'.'.join(place)}`, at line {line}, is not {what}.", _MEND
                )
            if not value:
                self.earlier[".".join(place)] = source
            if source is None:
                self._json.append(place[:-1], wanted(), place[-1])
            elif value is None:
                self._json.replace(place, json.dumps(wanted()))

    def _tidy(self, path: Sequence[str]) -> None:
        while path and not self.get(*path):
            if source := self.earlier.get(".".join(path)):
                self._json.replace(path, source)
                return
            self._json.remove(path)
            path = path[:-1]


class CodexConfig:
    """config.toml. Ours is one table at its end."""

    def __init__(self, path: Path, earlier: Earlier) -> None:
        self.path, self.before, self.earlier = path, read_text(path), dict(earlier)
        self.text = self.before
        try:
            self._settings = tomllib.loads((self.text or "").removeprefix("\ufeff"))
        except tomllib.TOMLDecodeError as error:
            cause = str(error).replace("end of document", f"line {len((self.text or '').splitlines())}")
            raise SetupError(f"Cannot read {path}: it is not valid TOML. {cause}.", _MEND) from error

    def get(self, *path: str) -> Any:
        value: Any = self._settings
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def put(self, path: Sequence[str], value: dict[str, Any]) -> None:
        """Options that the user has added to the table stay."""
        if value.items() <= (self.get(*path) or {}).items():
            return
        if self.before is None:
            self.earlier[""] = None
        value = (self.get(*path) or {}) | value
        lines = ["", f"[{'.'.join(path)}]", *(f"{key} = {_as_toml(each)}" for key, each in value.items()), ""]
        text = self.text or ""
        self._become(_OUR_TABLES.sub("", text) + ("\r\n" if "\r\n" in text else "\n").join(lines), path, value)

    def take(self, path: Sequence[str]) -> None:
        def gap(table: re.Match[str]) -> str:
            """The line break before it is the end of a line of the user's, if no blank line went before."""
            is_inside = table.end() < len(table.string) and table.string[table.start() - 1 : table.start()] not in "\n"
            return "\n" * is_inside

        self._become(_OUR_TABLES.sub(gap, self.text or ""), path, None)
        self.text = self.text or self.earlier.get("", "")

    def _become(self, text: str, path: Sequence[str], value: object) -> None:
        wanted = {
            name: each for name, each in ((self.get(path[0]) or {}) | {path[1]: value}).items() if each is not None
        }
        remedy = f"Edit [{'.'.join(path)}] by hand, as docs/mcp.md shows. Nothing was changed."
        unsafe = SetupError(f"{self.path} is written in a way that whyso cannot change safely.", remedy)
        try:
            settings = tomllib.loads(text.removeprefix("\ufeff"))
        except tomllib.TOMLDecodeError as error:
            raise unsafe from error
        if {path[0]: {}} | settings != self._settings | {path[0]: wanted}:
            raise unsafe
        self.text = text


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{json.dumps(key)} = {_as_toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
