"""A mem0 memory is a line of whyso memories, one for each version. Deleting or updating retracts one."""

import hashlib
import json
import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

SOURCE = "mem0"
_PROMOTED = ("user_id", "agent_id", "run_id", "actor_id", "role", "attributed_to", "expiration_date")


def public_id(first_version: str) -> str:
    """A UUID, as in mem0, that holds whyso's id: so it can be looked up without a scope."""
    return str(uuid.UUID(hex=(first_version.removeprefix("m_") * 2)[:32]))


def first_version(public: object) -> str:
    return f"m_{str(public).replace('-', '').lower()[:20]}"


@dataclass(frozen=True)
class Record:
    versions: list[dict[str, Any]]  # oldest first

    @classmethod
    def all_in(cls, rows: Iterable[dict[str, Any]]) -> list["Record"]:
        lines = defaultdict(list)
        for row in sorted(rows, key=lambda row: (row["at"], row["arrival"])):
            lines[row["space"], row["source_id"].partition("/")[0]].append(
                row | {"metadata": json.loads(row["metadata"])}
            )
        return [cls(versions) for versions in lines.values()]

    @property
    def id(self) -> str:
        return public_id(self.versions[0]["id"])

    @property
    def latest(self) -> dict[str, Any]:
        return self.versions[-1]

    @property
    def is_deleted(self) -> bool:
        return bool(self.latest["status"] == "retracted")

    @property
    def key(self) -> str:
        return str(self.versions[0]["source_id"].partition("/")[0])

    @property
    def is_expired(self) -> bool:
        try:
            return date.fromisoformat(str(self._promoted.get("expiration_date"))) < datetime.now(UTC).date()
        except ValueError:  # there is none, or the metadata means something else by that name
            return False

    @property
    def fields(self) -> dict[str, Any]:
        """What filters can test."""
        item = self.item()
        names, metadata = {name: item.pop(name) for name in ("id", "memory")}, item.pop("metadata") or {}
        return names | metadata | item | {"data": names["memory"]}

    @property
    def _promoted(self) -> dict[str, Any]:
        """mem0 reads these from the metadata too."""
        held = self.latest["metadata"]["metadata"] | self.latest["metadata"]["mem0"]
        return {key: held[key] for key in _PROMOTED if key in held}

    def item(self) -> dict[str, Any]:
        first, text, given = self.versions[0], self.latest["text"], self.latest["metadata"]["metadata"]
        created_at = first["metadata"]["metadata"].get("created_at") or _utc(first["at"])
        return {
            "id": self.id,
            "memory": text,
            "hash": hashlib.md5(text.encode(), usedforsecurity=False).hexdigest(),
            "metadata": {key: given[key] for key in given if key not in (*_PROMOTED, "created_at")} or None,
            "created_at": created_at,
            "updated_at": created_at if first is self.latest else _utc(self.latest["at"]),
        } | self._promoted

    def history(self) -> list[dict[str, Any]]:
        texts = [None, *(version["text"] for version in self.versions)]
        events = [("UPDATE" if n else "ADD", texts[n], texts[n + 1], v["at"]) for n, v in enumerate(self.versions)]
        events += [("DELETE", texts[-1], None, self.latest["retired_at"])] * self.is_deleted
        item = self.item()
        return [
            {
                "id": str(uuid.uuid5(uuid.UUID(self.id), str(number))),
                "memory_id": self.id,
                "old_memory": old,
                "new_memory": new,
                "event": event,
                "created_at": item["created_at"],
                "updated_at": _utc(at) if number else item["created_at"],
                "is_deleted": event == "DELETE",
                "actor_id": item.get("actor_id"),
                "role": item.get("role"),
            }
            for number, (event, old, new, at) in enumerate(events)
        ]


def _utc(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone(UTC).isoformat()
