"""Which texts an erasure names, and the sealed hashes by which they are known again."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import regex

from whyso.rules.identity import digest

# Scripts that write no space between words, or join endings to them.
_SCRIPTS = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")
_UNSPACED = "".join(rf"\p{{Is{script}}}" for script in _SCRIPTS)
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]&&[^{_UNSPACED}ー]]"
_IS_A_LETTER = regex.compile(_LETTER, regex.VERSION1)
_WORD_START = rf"(?:(?<!{_LETTER})|(?<=\\[nrt]))"  # metadata is JSON, in which a line break ends with a letter

_SEALED = "k_"
_HASHES = ("id", "content", "wording", "session_id")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_HASH = re.compile(r"(?i)[0-9a-f]{8}")


@dataclass(frozen=True)
class Words:
    """Whatever their case, spacing or Unicode form."""

    text: str
    inside_words: bool = False

    @property
    def for_neo4j(self) -> str:
        return f"(?isuU).*{self._pattern}.*"

    def are_in(self, text: str) -> bool:
        return regex.search(f"(?iV1){self._pattern}", unicodedata.normalize("NFKC", text)) is not None

    @cached_property
    def _pattern(self) -> str:
        words = unicodedata.normalize("NFKC", self.text).split()
        quoted = r"\s+".join(regex.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word) for word in words)
        starts, ends = (not self.inside_words and _IS_A_LETTER.match(char) for char in (words[0][0], words[-1][-1]))
        return f"{_WORD_START if starts else ''}{quoted}{f'(?!{_LETTER})' if ends else ''}"


def words_of(containing: str | None, inside_words: bool) -> Words | None:
    return Words(containing, inside_words) if containing else None


@dataclass(frozen=True)
class Seal:
    keys: Sequence[str]  # the first seals; the others came from homes that this memory has lived in

    @property
    def names(self) -> list[str]:
        """How a tombstone says which key sealed it."""
        return [digest(key)[:8] for key in self.keys]

    def forms_of(self, value: str) -> list[str]:
        """What a tombstone may hold in its place."""
        return [value, *(_keyed(key, value) for key in self.keys)]

    def sealed(self, value: str) -> str:
        return _keyed(self.keys[0], value)

    def sought(self, memory: dict[str, Any], is_of_a_note: bool) -> dict[str, Any]:
        """What its tombstone would hold. A note's date can change, so its parts are known by their words alone."""
        ids, contents, wordings = (self.forms_of(memory[name]) for name in ("id", "content", "wording"))
        return {"id": memory["id"], "ids": ids, "contents": contents, "wordings": wordings * is_of_a_note}

    def tombstone(self, hashes: dict[str, Any], keeps_id: bool = False) -> dict[str, Any]:
        """An id that stays as it is keeps its message out of any home."""
        if hashes.get("key"):
            return hashes
        sealed = {name: self.sealed(hashes[name]) for name in _HASHES[keeps_id:] if hashes.get(name)}
        return hashes | sealed | {"key": self.names[0]}


def may_come_from_words(given_id: str) -> bool:
    """Records without an id are given a hash of their text."""
    return _HASH.search(_UUID.sub("", given_id)) is not None


def _keyed(key: str, value: str) -> str:
    return _SEALED + hashlib.blake2b(value.encode(), key=key.encode()[:64], digest_size=12).hexdigest()
