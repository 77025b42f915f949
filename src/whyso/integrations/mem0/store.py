"""mem0's records, through the service."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from whyso.client.transport import Transport
from whyso.hosts.mem0_spaces import MEM0_PREFIX, mem0_space
from whyso.integrations.mem0.records import SOURCE, Record, first_version
from whyso.model.decisions import Decision, Erased, EraseRequest, ForgetRequest
from whyso.model.errors import UnavailableError
from whyso.model.home import Home
from whyso.model.memories import MAX_MESSAGES, Added, AddRequest
from whyso.model.recall import MOST_AMONG, Item, Recalled, RecallRequest
from whyso.model.reflection import CypherRequest, Rows
from whyso.model.settings import load_settings
from whyso.model.text import checked, repair
from whyso.rules.redaction import redact

log = logging.getLogger(__name__)

_QUERIES = Path(__file__).parents[2] / "cypher" / "queries" / "mem0"
_PAGE = 200
_ERASED_AT_ONCE = 1000

_MOST_HITS = 1000
_SCORE_THAT_MAPS_TO_A_HALF = 0.6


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


class Found(NamedTuple):
    record: Record
    score: float
    signals: dict[str, float]


@dataclass(frozen=True)
class Search:
    store: Store
    query: str
    is_wanted: Callable[[Record], bool]
    top_k: int

    def best_in(self, space: str, with_unrelated: bool) -> list[Found]:
        """Most filters leave enough of the best hits. Only if they do not are all the records read."""
        for depth in sorted({self._depth, _MOST_HITS}):
            hits = self.store.recall(space, self.query, depth)
            if len(found := self._records(space, hits)) >= self.top_k:
                return found
            if is_all := len(hits) + self.store.unshown(space) < depth:
                break
        if is_all and not with_unrelated:
            return found
        wanted = [record for record in self.store.all_in(space) if self.is_wanted(record)]
        found = found if is_all else self._among(space, wanted)
        return found + [Found(record, 0, {}) for record in _others(wanted, found) if with_unrelated]

    @property
    def _depth(self) -> int:
        return min(3 * self.top_k, _MOST_HITS)

    def _among(self, space: str, wanted: list[Record]) -> list[Found]:
        """One recall has only so many hits. Those of a further one rank below them."""
        found: list[Found] = []
        while len(found) < self.top_k and (ids := [record.latest["id"] for record in _others(wanted, found)]):
            parts = (ids[start : start + MOST_AMONG] for start in range(0, len(ids), MOST_AMONG))
            hits = [hit for part in parts for hit in self.store.recall(space, self.query, self._depth, part)]
            known, ceiling = {each.record.id for each in found}, min((each.score for each in found), default=1)
            if not (more := [each for each in self._records(space, hits) if each.record.id not in known]):
                break
            found += [each._replace(score=min(each.score, ceiling)) for each in more]
        return found

    def _records(self, space: str, hits: list[Item]) -> list[Found]:
        """A fact stands for the messages behind it."""
        best = {key.partition("/")[0]: hit for hit in sorted(hits, key=lambda hit: hit.score) for key in hit.sources}
        pairs = ((each, best[each.key]) for each in self.store.with_keys(space, list(best)) if self.is_wanted(each))
        found = (Found(record, _mapped(hit.score), hit.signals) for record, hit in pairs)
        return sorted(found, key=lambda each: -each.score)


def _mapped(score: float) -> float:
    return round(score / (score + _SCORE_THAT_MAPS_TO_A_HALF), 4)


def _others(records: list[Record], found: list[Found]) -> list[Record]:
    known = {each.record.id for each in found}
    return [record for record in records if record.id not in known]
