"""The Python client."""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from whyso.client.transport import Transport
from whyso.model.errors import InvalidInputError
from whyso.model.facts import Fact, FactPage, Remembered, RememberRequest, Status
from whyso.model.home import Home
from whyso.model.memories import MAX_MESSAGES, Added, AddRequest, Memory, MemoryPage, Message
from whyso.model.operations import Imported, ImportRequest, Reindexed, ServiceStatus
from whyso.model.recall import DEFAULT_BUDGET, DEFAULT_LIMIT, Recalled, RecallRequest
from whyso.model.text import DEFAULT_SPACE, checked
from whyso.runtime.download import OnProgress


class Client:
    """One space of one data folder. The first call starts the service if it is down.

    `owner=True` uses the owner's token; keep that away from code that a model steers.
    `on_progress` hears about downloads, start-up, imports and reindexing.
    """

    def __init__(
        self,
        space: str = DEFAULT_SPACE,
        *,
        home: str | os.PathLike[str] | None = None,
        owner: bool = False,
        on_progress: OnProgress | None = None,
    ) -> None:
        self.space = checked(AddRequest, {"space": space, "messages": []}).space
        self._transport = Transport(Home.locate(home), "owner" if owner else "agent", on_progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The service keeps running."""
        self._transport.close()

    def add(self, messages: Iterable[Message | Mapping[str, Any]], *, wait: bool = False) -> Added:
        """Store any number of messages; with `wait`, return only once they are fully indexed."""
        if isinstance(messages, Mapping | Message | str):
            raise InvalidInputError("`add` takes a list of messages.", 'Write add([{"text": "…"}]).')
        valid = [checked(Message, message) for message in messages]
        keyed = [m if m.id else m.model_copy(update={"id": uuid.uuid4().hex}) for m in valid]
        total = Added(ids=[], added=0, skipped=0)
        for start in range(0, len(keyed), MAX_MESSAGES):
            request = AddRequest(space=self.space, wait=wait, messages=keyed[start : start + MAX_MESSAGES])
            part = self._transport.post("/v1/memories", request, Added)
            total = Added(**{name: value + getattr(part, name) for name, value in total})
        return total

    def remember(self, text: str, *, wait: bool = True) -> Remembered:
        """Store a statement as a fact."""
        fields = {"space": self.space, "text": text, "id": uuid.uuid4().hex, "wait": wait}
        return self._transport.post("/v1/facts", checked(RememberRequest, fields), Remembered)

    def recall(
        self,
        query: str,
        *,
        limit: int = DEFAULT_LIMIT,
        budget: int = DEFAULT_BUDGET,
        as_of: datetime | str | None = None,
        known_at: datetime | str | None = None,
        session: str | None = None,
        record: bool = True,
    ) -> Recalled:
        """Find what bears on `query`. The result's `context` is the block to put in a prompt."""
        fields = {"space": self.space, "query": query, "limit": limit, "budget": budget, "record": record}
        request = checked(RecallRequest, fields | {"as_of": as_of, "known_at": known_at, "session": session})
        return self._transport.post("/v1/recall", request, Recalled)

    def memories(self) -> Iterator[Memory]:
        """Every memory, in order of arrival."""
        cursor: str | None = "0"
        while cursor:
            page = self._transport.get("/v1/memories", MemoryPage, space=self.space, cursor=cursor)
            yield from page.memories
            cursor = page.next

    def facts(self, *, status: Status | Literal["all"] | None = None) -> Iterator[Fact]:
        """The active and contested facts, or those of one status, or all."""
        cursor: str | None = "0"
        while cursor:
            page = self._transport.get("/v1/facts", FactPage, space=self.space, status=status, cursor=cursor)
            yield from page.facts
            cursor = page.next

    def import_path(
        self, path: str | os.PathLike[str], *, session: str | None = None, tz: str | None = None
    ) -> Imported:
        """Import a file or folder, and return once it is searchable. For the owner."""
        absolute = os.path.abspath(Path(path).expanduser())  # noqa: PTH100 - a link keeps its own name
        request = checked(ImportRequest, {"space": self.space, "path": absolute, "session": session, "tz": tz})
        return self._transport.follow("/v1/imports", request, Imported)

    def reindex(self) -> Reindexed:
        """Rebuild the vectors of every space from the graph. For the owner."""
        return self._transport.follow("/v1/reindex", None, Reindexed)

    def status(self) -> ServiceStatus:
        """What is running, how much it holds, and what is wrong."""
        return self._transport.get("/v1/status", ServiceStatus, space=self.space)
