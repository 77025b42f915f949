"""A mem0 memory is a line of whyso memories, one for each version. Deleting or updating retracts one."""

import hashlib
import json
import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

SOURCE = "mem0"
_PROMOTED = ("user_id", "agent_id", "run_id", "actor_id", "role", "expiration_date")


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
    def is_expired(self) -> bool:
        expires = self.latest["metadata"]["mem0"].get("expiration_date")
        return bool(expires) and expires < datetime.now(UTC).date().isoformat()

    @property
    def fields(self) -> dict[str, Any]:
        """What filters can test."""
        item = self.item()
        return (item["metadata"] or {}) | item | {"data": item["memory"]}

    def item(self) -> dict[str, Any]:
        own, text = self.latest["metadata"], self.latest["text"]
        return {
            "id": self.id,
            "memory": text,
            "hash": hashlib.md5(text.encode(), usedforsecurity=False).hexdigest(),
            "metadata": own["metadata"] or None,
            "created_at": _utc(self.versions[0]["at"]),
            "updated_at": _utc(self.latest["at"]),
        } | {key: own["mem0"][key] for key in _PROMOTED if key in own["mem0"]}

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
                "updated_at": _utc(at),
                "is_deleted": event == "DELETE",
                "actor_id": item.get("actor_id"),
                "role": item.get("role"),
            }
            for number, (event, old, new, at) in enumerate(events)
        ]


def _utc(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone(UTC).isoformat()
