"""Writing and reading hand-off entries. An entry never changes: a later one resolves or revises it."""

import json
import uuid
from collections.abc import Sequence
from datetime import datetime

from whyso.beliefs.facts import resolve_id
from whyso.graph.connection import Graph, Queries, Row, Transaction
from whyso.ingest.capture import Capture, Incoming
from whyso.model.errors import InvalidInputError, PermissionDeniedError
from whyso.model.handoffs import Entry, EntryStatus, HandOffRequest
from whyso.model.home import Caller
from whyso.model.memories import Message
from whyso.rules.learning import trust_in

_SOURCE = "handoff"
_LINKS = ("reviews", "revises", "resolves")


def hand_off(graph: Graph, capture: Capture, request: HandOffRequest, caller: Caller) -> Entry:
    space, key = request.space, request.id or uuid.uuid4().hex
    links = {name: _row(graph, space, prefix) for name in _LINKS if (prefix := getattr(request, name))}
    if caller != "owner" and links.get("revises", {}).get("is_owners"):
        raise PermissionDeniedError("Only the owner may revise the owner's entry.", "Write a review of it instead.")
    if caller != "owner" and (resolved := links.get("resolves")) and _is_the_owners_ruling(resolved):
        raise PermissionDeniedError("Only the owner may resolve the owner's decision.", "Write a review of it instead.")
    details = request.model_dump(include={"assignee", "outcome"}, exclude_none=True)
    message = Message(
        text=request.text,
        id=key,
        source=_SOURCE,
        session=key,
        role="user" if caller == "owner" else "assistant",
        speaker=request.by if caller != "owner" else None,
        metadata=details | ({"references": [other["id"] for other in links.values()]} if links else {}),
    )
    fields: Row = {
        "entry_type": request.type,
        "entry_status": _status(request),
        "small_talk": False,
        "worth_reading": False,
    }
    place = {"conversation": request.session, "written_in": request.project}
    fields |= {name: capture.redact(value) for name, value in place.items() if value}
    incoming = Incoming(message, title=f"{request.type} {request.assignee or ''}", properties=fields)

    def store(transaction: Transaction) -> str:
        if not (entry := capture.store_in(transaction, space, incoming, ["link", "embed"])):
            raise InvalidInputError("That id was already used for another entry.", "Give a new id, or none.")
        edges = [{"type": name.upper(), "id": other["id"]} for name, other in links.items()]
        transaction.run("handoffs/link", id=entry, links=edges)
        return entry

    return entry_named(graph, space, graph.write(space, store))


def entry_named(graph: Queries, space: str, prefix: str) -> Entry:
    return _entry(_row(graph, space, prefix))


def entries(graph: Queries, space: str, since: datetime | None = None, ids: Sequence[str] | None = None) -> list[Entry]:
    """Those with these ids; or else the open ones, and all that were made since that time."""
    return [
        _entry(row) for row in graph.run("handoffs/entries", space=space, ids=ids, since=since and since.isoformat())
    ]


def pending(graph: Queries, space: str, assignee: str | None) -> list[Entry]:
    """For an assignee, also those that have none."""
    wanted = ("", (assignee or "").strip().casefold())
    return [each for each in entries(graph, space) if not assignee or (each.assignee or "").casefold() in wanted]


def _is_the_owners_ruling(row: Row) -> bool:
    return bool(row["is_owners"] and row["type"] == "decision" and row["status"] is None)


def _status(request: HandOffRequest) -> EntryStatus | None:
    if request.type == "resolution":
        return request.status or ("open" if request.assignee else "done")
    return request.status or ("open" if request.type == "task" or request.assignee else None)


def _row(graph: Queries, space: str, prefix: str) -> Row:
    item = resolve_id(graph, space, prefix)
    if not (rows := graph.run("handoffs/entries", space=space, ids=[item], since=None)):
        raise InvalidInputError(f"{prefix} is not a hand-off entry.", "`whyso pending` lists the open ones.")
    return rows[0]


def _entry(row: Row) -> Entry:
    latest = {key: value for version in row["versions"] for key, value in json.loads(version or "{}").items()}
    trust = None if row["successes"] is None else trust_in(row["successes"], row["failures"])
    return Entry.model_validate(latest | row | {"trust": trust})
