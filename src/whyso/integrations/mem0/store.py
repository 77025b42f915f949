"""mem0's records, through the service."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from whyso.client.transport import Transport
from whyso.integrations.mem0.records import SOURCE, Record, first_version
from whyso.model.audits import CypherRequest, Rows
from whyso.model.decisions import Decision, Erased, EraseRequest, ForgetRequest
from whyso.model.errors import UnavailableError
from whyso.model.home import Home
from whyso.model.memories import MAX_MESSAGES, Added, AddRequest
from whyso.model.recall import Item, Recalled, RecallRequest
from whyso.model.settings import load_settings
from whyso.model.spaces import MEM0_PREFIX, mem0_space
from whyso.model.text import checked, repair
from whyso.rules.redaction import redact

log = logging.getLogger(__name__)

_QUERIES = Path(__file__).parents[2] / "cypher" / "queries" / "mem0"
_PAGE = 200
_ERASED_AT_ONCE = 1000


class Store:
    def __init__(self, home: str | os.PathLike[str] | None) -> None:
        self._transport = Transport(folder := Home.locate(home), "owner", None)
        self._secrets = load_settings(folder).secrets()

    def close(self) -> None:
        self._transport.close()

    def spaces(self, filters: Mapping[str, Any]) -> list[str]:
        """With no user, an agent or a run is looked for among all users, as in mem0."""
        if filters.get("user_id", "*") != "*":
            return [mem0_space(filters)]
        return [row["space"] for row in self._read("spaces", prefix=MEM0_PREFIX)]

    def add(self, space: str, messages: Sequence[Mapping[str, Any]]) -> None:
        requests = [
            checked(AddRequest, {"space": space, "wait": True, "messages": messages[start : start + MAX_MESSAGES]})
            for start in range(0, len(messages), MAX_MESSAGES)
        ]
        for request in requests:
            if self._transport.post("/v1/memories", request, Added).erased:
                # The same words with the same time were erased. The app says them anew, so they are of today.
                undated = [message.model_copy(update={"at": None}) for message in request.messages]
                self._transport.post("/v1/memories", request.model_copy(update={"messages": undated}), Added)

    def as_stored(self, text: str) -> str:
        return redact(repair(text), self._secrets)

    def holding(self, space: str, texts: Sequence[str]) -> list[tuple[str, Record, bool]]:
        """For each stored text, each record that holds it or once did, and whether it is outdated there."""
        rows = self._read("with_texts", space=space, texts=list(texts), source=SOURCE) if texts else []
        records = {record.key: record for record in self.with_keys(space, list({row["key"] for row in rows}))}
        held = ((row["text"], records[row["key"]], row["is_outdated"]) for row in rows if row["key"] in records)
        return [(text, record, is_outdated or text != record.latest["text"]) for text, record, is_outdated in held]

    def retract(self, space: str, versions: Sequence[Mapping[str, Any]]) -> None:
        for version in versions:
            if version["status"] != "retracted":
                self._transport.post("/v1/forget", ForgetRequest(space=space, id=version["id"]), Decision)

    def erase(self, space: str) -> None:
        self._erase(EraseRequest(space=space, everything=True, confirm=True))

    def erase_records(self, space: str, records: Iterable[Record]) -> None:
        """A record is found by its first version, so that goes last, in case this is interrupted."""
        ids = [version["id"] for record in records for version in reversed(record.versions)]
        for start in range(0, len(ids), _ERASED_AT_ONCE):
            self._erase(EraseRequest(space=space, ids=ids[start : start + _ERASED_AT_ONCE], confirm=True))

    def recall(self, space: str, query: str, limit: int, among: Sequence[str] | None = None) -> list[Item]:
        asked = {"space": space, "query": query, "limit": limit, "among": among, "budget": 0, "record": False}
        recalled = self._transport.post("/v1/recall", checked(RecallRequest, asked), Recalled)
        for warning in recalled.warnings:
            log.warning("This search may be incomplete. %s", warning)
        return recalled.hits

    def unshown(self, space: str) -> int:
        return int(self._read("unshown", space=space)[0]["unshown"])

    def find(self, public_id: object) -> Record | None:
        first = self._read("first_version", id=first_version(public_id), source=SOURCE)
        records = self.with_keys(first[0]["space"], [first[0]["key"]]) if first else []
        return records[0] if records and records[0].id == str(public_id) else None

    def with_keys(self, space: str, keys: Sequence[str]) -> list[Record]:
        return Record.all_in(self._read("versions", space=space, keys=list(keys), source=SOURCE)) if keys else []

    def all_in(self, space: str) -> Iterator[Record]:
        after = 0
        while rows := self._read("page", space=space, after=after, limit=_PAGE, source=SOURCE):
            yield from self.with_keys(space, [row["key"] for row in rows])
            after = rows[-1]["arrival"]

    def _erase(self, request: EraseRequest) -> None:
        for warning in self._transport.post("/v1/erase", request, Erased).warnings:
            log.warning("%s", warning)

    def _read(self, name: str, **parameters: Any) -> list[dict[str, Any]]:
        request = checked(CypherRequest, {"query": _query(name), "parameters": parameters})
        result = self._transport.post("/v1/cypher", request, Rows)
        if result.truncated:
            raise UnavailableError("That is more than whyso returns at once.", "Narrow the filters, or lower top_k.")
        return result.rows


@cache
def _query(name: str) -> str:
    return (_QUERIES / f"{name}.cypher").read_text(encoding="utf-8")
