"""A tombstone's hashes are made with a key that no archive holds, so an archive cannot test a guess."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from whyso.rules.identity import digest

_SEALED = "k_"
_HASHES = ("id", "content", "wording", "session_id")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_HASH = re.compile(r"(?i)[0-9a-f]{8}")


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
