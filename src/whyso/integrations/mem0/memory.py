"""The class itself, with mem0's arguments, return shapes and errors."""

import logging
import os
import uuid
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import islice
from typing import Any, Self

from whyso.hosts.mem0_spaces import MEM0_SCOPES as SCOPES
from whyso.hosts.mem0_spaces import mem0_space
from whyso.integrations.mem0.filters import checked_filters, checked_id, matches, time_in
from whyso.integrations.mem0.records import SOURCE, Record
from whyso.integrations.mem0.store import Search, Store

log = logging.getLogger(__name__)

Results = dict[str, list[dict[str, Any]]]
Turn = tuple[str, dict[str, str]]
_UNSET: Any = object()
_SPEAKERS = ("user", "assistant")  # any other role holds instructions or a function's result


class Memory:
    """It acts as the owner of whyso's data folder, `home`, and starts the service if that is down."""

    def __init__(self, config: object = None, *, home: str | os.PathLike[str] | None = None) -> None:
        if config:
            log.warning("mem0's configuration is ignored: whyso reads whyso.toml in its data folder.")
        self._store = Store(home)

    @classmethod
    def from_config(cls, config_dict: Mapping[str, Any]) -> Self:
        return cls(config_dict)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def add(
        self,
        messages: str | Mapping[str, Any] | list[Any],
        *,
        user_id: str | None = None,
        agent_id: str | None = None,
        run_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        timestamp: object = None,
        expiration_date: date | str | None = None,
        infer: bool = True,
        memory_type: str | None = None,
        prompt: str | None = None,
    ) -> Results:
        _refuse(timestamp=timestamp, memory_type=memory_type, prompt=prompt)
        scope = _scope(user_id, agent_id, run_id)
        own = scope | _expiry(expiration_date)
        session = scope.get("run_id") or scope.get("agent_id") or "default"
        turns = [(text, own | speaker) for text, speaker in _turns(messages)]
        turns = self._new_among(turns, scope) if infer else turns
        said: dict[str, Any] = {"at": time_in((metadata or {}).get("created_at"))}
        space, added = mem0_space(scope), [_message(uuid.uuid4().hex, session, *t, metadata) | said for t in turns]
        self._store.add(space, added)
        items = [record.item() for record in self._store.with_keys(space, [message["id"] for message in added])]
        shown = ("id", "memory") if infer else ("id", "memory", "actor_id", "role")
        return {"results": [{key: item.get(key) for key in shown} | {"event": "ADD"} for item in items]}

    def search(
        self,
        /,
        query: str,
        *,
        top_k: int = 20,
        filters: Mapping[str, Any] | None = None,
        threshold: float | None = 0.1,
        rerank: bool = False,
        explain: bool = False,
        reference_date: object = None,
        show_expired: bool = False,
        **others: Any,
    ) -> Results:
        _refuse(reference_date=reference_date)
        wanted = checked_filters(filters, others)
        _check_limits(top_k, threshold)
        if not isinstance(query, str) or not query.strip():
            raise ValueError("Invalid query: it must be text that is not empty.")
        search = Search(self._store, query, lambda record: _is_wanted(record, wanted, show_expired), top_k)
        spaces = self._store.spaces(wanted) if top_k else ()
        found = [each for space in spaces for each in search.best_in(space, with_unrelated=threshold == 0)]
        found.sort(key=lambda each: -each.score)
        return {
            "results": [
                record.item() | {"score": score} | ({"score_details": signals} if explain else {})
                for record, score, signals in found[:top_k]
                if score >= (threshold or 0)
            ]
        }

    def get(self, memory_id: str) -> dict[str, Any] | None:
        record = self._store.find(memory_id)
        return record.item() | {"score": None} if record and not record.is_deleted else None

    def get_all(
        self, /, *, filters: Mapping[str, Any] | None = None, top_k: int = 20, show_expired: bool = False, **others: Any
    ) -> Results:
        wanted = checked_filters(filters, others)
        _check_limits(top_k, None)
        return {"results": [record.item() for record in islice(self._matching(wanted, show_expired), top_k)]}

    def update(
        self,
        memory_id: str,
        text: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        expiration_date: date | str | None = _UNSET,
        data: str | None = None,
    ) -> dict[str, str]:
        text = data if text is None else text
        if text is None and metadata is None and expiration_date is _UNSET:
            raise ValueError("At least one of text, metadata, or expiration_date must be provided.")
        record = self._existing(memory_id)
        old, own = record.latest, record.latest["metadata"]["mem0"]
        merged = old["metadata"]["metadata"] | dict(metadata or {})
        if expiration_date is not _UNSET or "expiration_date" in (metadata or {}):
            own = {name: value for name, value in own.items() if name != "expiration_date"}
        if expiration_date is not _UNSET:
            merged.pop("expiration_date", None)
            own |= _expiry(expiration_date)
        key = f"{record.key}/{uuid.uuid4().hex}"
        is_reworded = text not in (None, old["text"])
        message = _message(key, old["session"], old["text"] if text is None else text, own, merged)
        # In this order, an interruption loses nothing. The same words keep their time, or they would beat later ones.
        self._store.add(old["space"], [message | {"at": None if is_reworded else old["said_at"]}])
        self._store.retract(old["space"], record.versions)
        return {"message": "Memory updated successfully!"}

    def delete(self, memory_id: str) -> dict[str, str]:
        record = self._existing(memory_id)
        self._store.retract(record.latest["space"], record.versions)
        return {"message": "Memory deleted successfully!"}

    def delete_all(
        self, user_id: str | None = None, agent_id: str | None = None, run_id: str | None = None
    ) -> dict[str, str]:
        """Erase them, with their history and all that was drawn from them. For a user alone, their whole space."""
        scope = _scope(user_id, agent_id, run_id)
        for space in [mem0_space(scope)] if "user_id" in scope else self._store.spaces(scope):
            if scope.keys() == {"user_id"}:
                self._store.erase(space)
            else:
                self._store.erase_records(space, (each for each in self._store.all_in(space) if _is_in(each, scope)))
        return {"message": "Memories deleted successfully!"}

    def history(self, memory_id: str) -> list[dict[str, Any]]:
        record = self._store.find(memory_id)
        return record.history() if record else []

    def reset(self) -> None:
        """Erase all that was stored through this class, with its history. Other spaces are left alone."""
        for space in self._store.spaces({}):
            self._store.erase(space)

    def _existing(self, memory_id: str) -> Record:
        if not (record := self._store.find(memory_id)) or record.is_deleted:
            raise ValueError(f"Memory with id {memory_id} not found")
        return record

    def _matching(self, filters: Mapping[str, Any], show_expired: bool) -> Iterator[Record]:
        records = (record for space in self._store.spaces(filters) for record in self._store.all_in(space))
        return (record for record in records if _is_wanted(record, filters, show_expired))

    def _new_among(self, turns: list[Turn], scope: dict[str, str]) -> list[Turn]:
        """Apps send the whole chat each turn. Only the user's last words may bring back what has been replaced."""
        spoken = [(self._store.as_stored(text), text, own) for text, own in turns if own["role"] in _SPEAKERS]
        held: set[tuple[object, ...]] = set()
        outdated: set[tuple[object, ...]] = set()
        for text, record, is_outdated in self._store.holding(mem0_space(scope), [stored for stored, _, _ in spoken]):
            if _is_in(record, scope) and not record.is_deleted and not record.is_expired:
                (outdated if is_outdated else held).add(_saying(text, record.fields))
        last = max((n for n, (_, _, own) in enumerate(spoken) if own["role"] == "user"), default=-1)
        new: dict[tuple[object, ...], Turn] = {}
        for number, (stored, text, own) in enumerate(spoken):
            if (saying := _saying(stored, own)) not in held and (saying not in outdated or number >= last):
                new.pop(saying, None)  # of two alike the later counts, since it may undo what lies between
                new[saying] = text, own
        return list(new.values())


def _saying(text: str, own: Mapping[str, Any]) -> tuple[object, ...]:
    return text, own.get("role"), own.get("actor_id")


def _is_in(record: Record, scope: Mapping[str, str]) -> bool:
    return scope.items() <= record.fields.items()


def _is_wanted(record: Record, filters: Mapping[str, Any], show_expired: bool) -> bool:
    return not record.is_deleted and (show_expired or not record.is_expired) and matches(record.fields, filters)


def _scope(*ids: str | None) -> dict[str, str]:
    if not (scope := {name: checked_id(v, name) for name, v in zip(SCOPES, ids, strict=True) if v is not None}):
        raise ValueError("At least one of 'user_id', 'agent_id', or 'run_id' must be provided.")
    return scope


def _turns(messages: object) -> Iterator[Turn]:
    """Each message's text, with its role and name. System messages and tool calls are left out, as in mem0."""
    if not isinstance(messages, str | Mapping | list):
        raise ValueError("messages must be str, dict, or list[dict]")
    given = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    for number, message in enumerate(given if isinstance(given, list) else [given]):
        if not isinstance(message, Mapping) or not message.get("role"):
            raise ValueError(f"Message {number} needs a role and content.")
        content = message.get("content") or ""
        if not isinstance(content, str):
            content = "\n".join(part["text"] for part in content if isinstance(part, Mapping) and "text" in part)
        if message["role"] != "system" and content.strip():
            yield content, {"role": message["role"]} | ({"actor_id": message["name"]} if message.get("name") else {})


def _message(
    key: str, session: str, text: str, own: dict[str, str], metadata: Mapping[str, Any] | None
) -> dict[str, Any]:
    given = {name: value for name, value in (metadata or {}).items() if name not in (*SCOPES, "actor_id")}
    role = "user" if own["role"] == "user" else "assistant"
    placed = {"id": key, "source": SOURCE, "session": session, "role": role, "speaker": own.get("actor_id")}
    return placed | {"text": text, "metadata": {"mem0": own, "metadata": given}}


def _expiry(day: date | str | None) -> dict[str, str]:
    return {} if day is None else {"expiration_date": date.fromisoformat(str(day)[:10]).isoformat()}


def _check_limits(top_k: object, threshold: object) -> None:
    if type(top_k) is not int or top_k < 0:
        raise ValueError(f"Invalid top_k: {top_k}. Must be a non-negative integer.")
    if threshold is not None and not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise ValueError(f"Invalid threshold: {threshold}. Must be between 0 and 1 (inclusive).")


def _refuse(**arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise ValueError(f"whyso does not support mem0's {name}.")
