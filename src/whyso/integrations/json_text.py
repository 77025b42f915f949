"""Adding to a JSON file and taking out again, with every other character left as its owner wrote it."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Key = str | int

_GAP = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: Key
    start: int
    value_start: int
    end: int


class JsonText:
    """It must hold valid JSON. A path is the keys that lead from the top to a value."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._step = indented[1] if (indented := re.search(r'\n([ \t]+)"', text)) else "  "

    def get(self, path: Sequence[Key]) -> Any:
        """None if it is not there."""
        place = self._start_of(path)
        return None if place is None else _DECODER.raw_decode(self.text, place)[0]

    def source(self, path: Sequence[Key]) -> str | None:
        return None if self._start_of(path) is None else self.text[slice(*self._span(path))]

    def replace(self, path: Sequence[Key], source: str) -> None:
        start, end = self._span(path)
        self.text = self.text[:start] + source + self.text[end:]

    def append(self, path: Sequence[Key], value: object, key: str | None = None) -> None:
        """To the list at that path, or under `key` to the object."""
        start, end = self._span(path)
        line = self.text[self.text.rfind("\n", 0, start) + 1 : start]
        margin = self._newline + line[: len(line) - len(line.lstrip(" \t"))]
        entry = "" if key is None else f"{json.dumps(key)}: "
        entry = f"\n{entry}{json.dumps(value, indent=self._step)}".replace("\n", margin + self._step)
        if members := self._members(start):
            self.text = f"{self.text[: members[-1].end]},{entry}{self.text[members[-1].end :]}"
        else:
            self.text = f"{self.text[: start + 1]}{entry}{margin}{self.text[end - 1 :]}"

    def remove(self, path: Sequence[Key]) -> None:
        start, end = self._span(path[:-1])
        members = self._members(start)
        place = max(number for number, each in enumerate(members) if each.key == path[-1])
        if place:
            start, end = members[place - 1].end, members[place].end
        else:
            start, end = (members[0].start, members[1].start) if members[1:] else (start + 1, end - 1)
        self.text = self.text[:start] + self.text[end:]

    def _span(self, path: Sequence[Key]) -> tuple[int, int]:
        start = self._start_of(path)
        assert start is not None
        return start, _DECODER.raw_decode(self.text, start)[1]

    def _start_of(self, path: Sequence[Key]) -> int | None:
        place = self._after_a_gap(0)
        for key in path:
            starts = {each.key: each.value_start for each in self._members(place)}
            if key not in starts:
                return None
            place = starts[key]
        return place

    def _members(self, start: int) -> list[_Member]:
        members: list[_Member] = []
        place = self._after_a_gap(start + 1)
        while self.text[start] in "[{" and self.text[place] not in "]}":
            key, after = _DECODER.raw_decode(self.text, place) if self.text[start] == "{" else (len(members), place)
            end = _DECODER.raw_decode(self.text, value_start := self._after_a_gap(after))[1]
            members.append(_Member(key, place, value_start, end))
            place = self._after_a_gap(end)
        return members

    def _after_a_gap(self, place: int) -> int:
        return gap.end() if (gap := _GAP.match(self.text, place)) else place
