"""Putting a long text aside, and fetching it again. Nothing indexes it, recalls it or draws a fact from it."""

import re
import uuid
from collections.abc import Sequence
from datetime import timedelta

from whyso.graph.connection import Graph, Queries, Row
from whyso.ingest.capture import Capture
from whyso.model.decisions import EraseRequest
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.model.offloads import HANDLE, Fetched, FetchRequest, Offload, OffloadRequest, Offloads
from whyso.recall.quotes import excerpt
from whyso.rules.erasure import words_of
from whyso.rules.framing import framed
from whyso.rules.identity import digest
from whyso.rules.unkept import is_left_open

LISTED_AS = "Put aside (whyso_fetch reads these)"
_MOST_KEPT, _MOST_LISTED = 200, 8
_LISTED_FOR = timedelta(days=1)
_LONGEST_TITLE = 80
_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # as an editor counts them; str.splitlines also breaks at a form feed
_TROUBLE = re.compile(r"\b(?:\w*Error|ERROR|error(?=:)|\w*Exception|FAIL(?:ED)?|FATAL|Traceback|panic(?=:))\b")


def put_aside(graph: Graph, capture: Capture, request: OffloadRequest, lasts: timedelta) -> Offload:
    if is_left_open(request.text):
        cause = "The text has a <private> tag that is never closed, which would hide all the rest. Nothing was stored."
        raise InvalidInputError(cause, "Close the tag, or take it out.")
    if not (text := capture.redact(request.text)).strip():
        raise InvalidInputError("All of that text is private, so nothing was stored.")
    place = {name: capture.redact(value) for name in ("session", "project") if (value := getattr(request, name))}
    fields = place | {"text": text, "outline": _outline(text, capture.redact(request.title or ""))}
    handle, now = HANDLE + digest(request.space, request.id or uuid.uuid4().hex, text)[:12], graph.now()
    times = {"now": now.isoformat(), "expires_at": (now + lasts).isoformat()}
    row: Row = {"id": handle, "space": request.space, "fields": fields, "most": _MOST_KEPT, **times}
    return Offload(**graph.write(request.space, lambda tx: tx.run("offloads/put", **row), appends=True)[0]["offload"])


def offloads_in(graph: Queries, space: str, project: str | None) -> Offloads:
    rows = graph.run("offloads/all", space=space, project=project, now=graph.now().isoformat())
    offloads = [Offload(**row["offload"]) for row in rows]
    lines = listed(graph, offloads)
    return Offloads(offloads=offloads, context=framed("texts kept for you", [LISTED_AS, *lines]) if lines else "")


def listed(graph: Queries, offloads: Sequence[Offload]) -> list[str]:
    return [line_of(each) for each in offloads[:_MOST_LISTED] if graph.now() - each.at < _LISTED_FOR]


def line_of(offload: Offload) -> str:
    return f"- {offload.handle}: {excerpt(offload.outline, 3 * _LONGEST_TITLE)}"


def fetch(graph: Queries, request: FetchRequest) -> Fetched:
    handle = request.handle.strip("[] ")
    if not (rows := graph.run("offloads/text", id=handle, space=request.space, now=graph.now().isoformat())):
        cause = f"There is no text {handle} in the space {request.space}. It may have expired, or been erased."
        raise NotFoundError(cause, "`whyso fetch` lists those that there are.")
    lines = list(enumerate(_LINE.findall(rows[0]["text"]), 1))
    if request.lines:
        ends = re.split("[-–:]", request.lines.replace(" ", ""))
        first, last = int(ends[0]), int(ends[-1] or len(lines))
        if first > min(last, len(lines)):
            raise InvalidInputError(f"There are no lines {request.lines.strip()}: the text has {len(lines):,}.")
        lines = lines[first - 1 : last]
    if sought := (request.search or "").casefold():
        lines = [(number, f"{number}: {line}") for number, line in lines if sought in line.casefold()]
    text, end = "".join(line for _, line in lines), request.offset + request.limit
    return Fetched(text=text[request.offset : end], lines=len(lines), next=end if end < len(text) else None)


def erase_offloads(graph: Graph, request: EraseRequest, handles: list[str]) -> list[str]:
    """The outlines of those that go, or in a preview would go."""
    words = words_of(request.containing, request.inside_words)
    named = request.model_dump(include={"space", "session", "everything"})
    rows = graph.run("offloads/named", ids=handles, containing=words.for_neo4j if words else None, **named)
    if unknown := set(handles).difference(row["id"] for row in rows):
        raise NotFoundError(
            f"There is no text {min(unknown)} in the space {request.space}.", "`whyso fetch` lists them."
        )
    if request.confirm and rows:
        graph.run("store/note_erasure")
        delete_offloads(graph, request.space, [row["id"] for row in rows])
    return [f"{row['id']}: {row['outline']}" for row in rows]


def delete_offloads(graph: Queries, space: str, ids: Sequence[str] = ()) -> int:
    """Those that are named, and any that has expired."""
    return int(graph.run("offloads/delete", space=space, ids=ids, now=graph.now().isoformat())[0]["deleted"])


def _outline(text: str, title: str) -> str:
    lines = _LINE.findall(text)
    opening = " ".join((title.strip() or next(line for line in lines if line.strip()))[: 4 * _LONGEST_TITLE].split())
    size = f"{len(lines):,} line{'s' * (len(lines) != 1)}, {len(text):,} characters"
    troubles = [number for number, line in enumerate(lines, 1) if _TROUBLE.search(line)]
    trouble = f"; errors from line {troubles[0]}" if troubles else ""
    return f"{opening[:_LONGEST_TITLE]}{'…' * (len(opening) > _LONGEST_TITLE)} ({size}{trouble})"
