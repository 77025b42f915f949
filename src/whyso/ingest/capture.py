"""The first step of every write: redact, and commit the raw memory with its marks."""

import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from functools import partial
from zoneinfo import ZoneInfo

from whyso.graph.connection import Graph, Queries, Row, Transaction
from whyso.hosts.gateway_headers import split_header
from whyso.ingest.marks import INDEXING_STAGES
from whyso.language.assertions import is_worth_reading
from whyso.language.small_talk import is_small_talk
from whyso.language.terms import terms_of
from whyso.model.facts import Authority
from whyso.model.memories import Added, Message, StoredRole
from whyso.model.times import FARTHEST_AHEAD, in_zone, to_whole_minutes
from whyso.rules import identity
from whyso.rules.erasure import Seal
from whyso.rules.redaction import redact, redact_json
from whyso.rules.unkept import without_private

DEFAULT_SOURCE = "chat"
DEFAULT_SESSION = "default"
_STILL_LIVE = timedelta(days=1)  # an older message is history, also if it does not come from a file
_CHARS_PER_TRANSACTION = 1_000_000  # well within Neo4j's transaction memory


@dataclass(frozen=True)
class Incoming:
    """A message with what its channel knows about it."""

    message: Message
    role: StoredRole | None = None
    title: str = ""  # words that it is found by, beside its own
    origin: str | None = None  # where its session comes from, such as a file
    is_derived: bool = False  # a model wrote it from something else
    stated_by: Authority | None = None  # it is one statement, on this authority
    trust: float | None = None  # in that statement
    valid_to: datetime | None = None
    keeps_secrets: bool = False  # the owner wants it stored as it is
    is_off_the_record: bool = False  # so it gets an id, and is not stored
    properties: Row = field(default_factory=dict)  # of its node, for whyso's own kinds of memory


class Capture:
    def __init__(
        self,
        graph: Graph,
        zone: tzinfo,
        known_secrets: Sequence[str],
        seal: Seal,
        on_live_messages: Callable[[Transaction, list[str]], None],
    ) -> None:
        self.seal = seal
        self._on_live_messages = on_live_messages
        self._graph = graph
        self._zone = zone
        self._secrets = known_secrets

    def redact(self, text: str) -> str:
        return redact(text, self._secrets)

    def store(
        self,
        space: str,
        incoming: Sequence[Incoming],
        *,
        live: bool,
        stages: Sequence[str] = INDEXING_STAGES,
        include_erased: bool = False,
        brought: int = 0,
    ) -> Added:
        """Live messages are being said now, and undated ones get this moment.

        Writes are indexed in order of size: a live one's own, or what its import has `brought` so far. So none
        waits for a larger one.
        """
        rows = [self._searchable_row(space, each, self._graph.now() if live else None) for each in incoming]
        result = Added(ids=[row["properties"]["id"] for row in rows], added=0, skipped=0, warnings=_misdated(rows))

        def add_new(batch: list[Row], transaction: Transaction) -> Added:
            stored = self._add(transaction, space, batch, stages, brought + len(rows) - 1, include_erased)
            if live and "extract" in stages:
                self._on_live_messages(transaction, stored.ids)
            return stored

        kept = zip(rows, incoming, strict=True)  # one with no text left was all private
        for batch in _batches([row for row, each in kept if row["properties"]["text"] and not each.is_off_the_record]):
            stored = self._graph.write(space, partial(add_new, batch), appends=live and not include_erased)
            result.added += stored.added
            result.conflicts += stored.conflicts
            result.erased += stored.erased
        result.skipped = len(rows) - result.added
        return result

    def store_in(self, transaction: Transaction, space: str, incoming: Incoming, stages: Sequence[str]) -> str | None:
        """As part of a larger write. Returns its id, or None if it was erased or its key holds another text."""
        row = self._searchable_row(space, incoming, transaction.now())
        stored = self._add(transaction, space, [row], stages)
        return None if stored.conflicts or stored.erased else str(row["properties"]["id"])

    def _add(
        self,
        transaction: Transaction,
        space: str,
        rows: list[Row],
        stages: Sequence[str],
        due: int = 0,
        lift: bool = False,
    ) -> Added:
        """Every memory is written here. The reply's ids are those of the new ones."""
        erased = self._erased(transaction, rows, lift)
        new, conflicts = _unstored(transaction, [row for row in rows if row["properties"]["id"] not in erased])
        now = transaction.now().isoformat()
        transaction.run("capture/add_memories", space=space, memories=new, now=now, stages=stages, due=due)
        ids = [row["properties"]["id"] for row in new]
        return Added(ids=ids, added=len(new), skipped=len(rows) - len(new), conflicts=conflicts, erased=len(erased))

    def preview(self, space: str, incoming: Sequence[Incoming], include_erased: bool) -> Added:
        """What `store` would answer."""
        rows = [self._row(space, each, None) for each in incoming]
        erased = set() if include_erased else self._erased(self._graph, rows, lift=False)
        new, conflicts = _unstored(self._graph, [row for row in rows if row["properties"]["id"] not in erased])
        ids = [row["properties"]["id"] for row in rows]
        counts = {"added": len(new), "skipped": len(rows) - len(new), "erased": len(erased)}
        return Added(ids=ids, conflicts=conflicts, warnings=_misdated(rows), **counts)

    def wording(self, space: str, incoming: Incoming) -> str:
        """The hash of its text as it would be stored."""
        return str(self._row(space, incoming, None)["properties"]["wording"])

    def _erased(self, graph: Queries, rows: list[Row], lift: bool) -> set[str]:
        keys = [self.seal.sought(row["properties"], is_of_a_note=bool(row["origin"])) for row in rows]
        return {row["id"] for row in graph.run("erase/tombstones", memories=keys, lift=lift)}

    def _searchable_row(self, space: str, incoming: Incoming, default_time: datetime | None) -> Row:
        row = self._row(space, incoming, default_time)
        row["properties"] |= _for_search(row["properties"], self.redact(incoming.title)) | incoming.properties
        if default_time and row["at"] and default_time - datetime.fromisoformat(row["at"]) < _STILL_LIVE:
            row["properties"]["is_live"] = row["properties"]["role"] == "user" or None
        return row

    def _row(self, space: str, incoming: Incoming, default_time: datetime | None) -> Row:
        message = incoming.message
        source, session = message.source or DEFAULT_SOURCE, message.session or DEFAULT_SESSION
        source_id = message.id or uuid.uuid4().hex
        header, text = split_header(message.text) if incoming.role is None else ({}, message.text)
        text = without_private(text) if incoming.keeps_secrets else redact(text, self._secrets)
        speaker = redact((message.speaker or "").strip(), self._secrets) or None
        fields = ({"transport": header} if header else {}) | (message.metadata or {})
        metadata = fields and json.dumps(redact_json(fields, self._secrets), ensure_ascii=False)
        at, valid_to = (self.local_time(time, message.tz) for time in (message.at or default_time, incoming.valid_to))
        misdated_as = at.isoformat() if at and at > self._graph.now() + FARTHEST_AHEAD else None
        return {
            "seq": message.seq,
            "at": at.isoformat() if at and not misdated_as else None,
            "valid_to": valid_to and valid_to.isoformat(),
            "origin": incoming.origin,
            "properties": {
                "id": identity.memory_id(space, source, session, source_id),
                "session_id": identity.session_id(space, source, session),
                "space_key": identity.space_key(space),
                "source": redact(source, self._secrets),
                "session": redact(session, self._secrets),
                "source_id": redact(source_id, self._secrets),
                "role": incoming.role or message.role,
                "speaker": speaker,
                "project": redact((message.project or "").strip(), self._secrets) or None,
                "text": text,
                "wording": identity.digest(space, text),
                "content": identity.digest(space, text, at and at.timestamp()),
                "derived": incoming.is_derived or None,
                "stated_by": incoming.stated_by,
                "trust": incoming.trust,
                "misdated_as": misdated_as,
                "tz": message.tz,
                "metadata": metadata or None,
                "has_steps": (message.role == "assistant" and isinstance(fields.get("steps"), list)) or None,
            },
        }

    def local_time(self, at: datetime | None, tz: str | None) -> datetime | None:
        """With the speaker's offset, so that its date is the one on their calendar."""
        zone = ZoneInfo(tz) if tz else self._zone
        if at is None:
            return None
        at = in_zone(at, zone)
        # An offset of zero is usually a machine's, and says nothing of where the speaker was.
        return to_whole_minutes(at if at.utcoffset() and not tz else at.astimezone(zone))


def _for_search(memory: Row, title: str) -> Row:
    text = memory["text"]
    terms = terms_of(f"{memory['speaker'] or ''} {title} {text}")
    is_for_a_model = memory["role"] != "assistant" and not memory["derived"] and not memory["stated_by"]
    return {
        "terms": " ".join(terms),
        "term_count": len(terms),
        "worth_reading": is_for_a_model
        and (not is_small_talk(text) if memory["role"] == "user" else is_worth_reading(text)),
        "small_talk": is_small_talk(text),
    }


def _misdated(rows: list[Row]) -> list[str]:
    if not (wrong := [row["properties"] for row in rows if row["properties"]["misdated_as"]]):
        return []
    first = f"Message {wrong[0]['source_id']} is dated {wrong[0]['misdated_as'][:10]}"
    others = f" So do {len(wrong) - 1:,} more." * (len(wrong) > 1)
    return [f"{first}, which is in the future, so it counts as undated.{others}"]


def _unstored(graph: Queries, rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows that are new, and the ids of those that are stored with another text."""
    stored = graph.run("capture/stored_texts", ids=[row["properties"]["id"] for row in rows])
    texts = {row["id"]: row["text"] for row in stored}
    new, conflicts = [], []
    for row in rows:
        memory_id, text = row["properties"]["id"], row["properties"]["text"]
        if memory_id not in texts:
            texts[memory_id] = text
            new.append(row)
        elif texts[memory_id] != text:
            conflicts.append(memory_id)
    return new, conflicts


def _batches(rows: list[Row]) -> list[list[Row]]:
    batches: list[list[Row]] = []
    room = 0
    for row in rows:
        size = len(row["properties"]["text"]) + len(row["properties"]["metadata"] or "")
        if size > room:
            batches.append([])
            room = _CHARS_PER_TRANSACTION
        batches[-1].append(row)
        room -= size
    return batches
