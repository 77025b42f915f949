"""Matching documents with what is stored of them, and turning the parts that an edit removed into history."""

import uuid
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from whyso.beliefs.claims import Source, claim_from_row, load_sources
from whyso.beliefs.receipts import write_receipt
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Row, Transaction
from whyso.imports.findings import Document, Record
from whyso.imports.references import add_links
from whyso.ingest.capture import Capture
from whyso.ingest.extract import claims_by_rule
from whyso.model.text import repair
from whyso.rules import identity
from whyso.rules.claims import UNBELIEVED, Claim, restates
from whyso.rules.identity import digest, past_shelf, space_key

_PARTS_LOOKED_FOR = 3
_FEW_NOTES = 3  # more than these, and more than half, do not vanish at once by anyone's wish
_INHERITED = ("fact", "retracted_as", "permanent", "helpful", "unhelpful")


@dataclass
class Revision:
    """What a document's session has to become."""

    session: str  # its id
    origin: str
    moved_from: str | None
    records: list[Record] = field(default_factory=list)  # in order, with their sessions and ids
    current: list[str] = field(default_factory=list)  # the memory of each
    outdated: list[str] = field(default_factory=list)
    is_edited: bool = False  # a part was added to it, or has moved
    older_copies: int = 0

    @property
    def has_moved(self) -> bool:
        return self.moved_from is not None


class Documents:
    """For one space, and one import."""

    def __init__(self, graph: Graph, capture: Capture, space: str) -> None:
        self._graph = graph
        self._capture = capture
        self._space = space
        self._origins: dict[str, str] = {}  # of the sessions that files of this import have taken

    def revisions(self, documents: Sequence[Document]) -> list[Revision]:
        ids = [self._session_id(each, name) for each in documents for name in each.sessions]
        vanished = self._vanished_with_the_words_of(documents)
        origins = [document.origin for document in documents]
        rows = self._graph.run("documents/sessions", space=self._space, origins=origins, ids=ids + vanished)
        stored = {row["id"]: row for row in rows}
        by_origin = defaultdict(list)
        for row in rows:
            by_origin[row["origin"]].append(row)
        self._origins |= {
            row["id"]: d.origin for d in documents if d.is_a_file and d.records for row in by_origin[d.origin]
        }
        revisions = []
        for document in documents:
            own = next((row for row in by_origin[document.origin] if row["source"] == document.source), None)
            if not document.records and (not own or self._origins.get(own["id"], document.origin) != document.origin):
                continue  # there is nothing to replace, or it lives on under another name
            former = (stored[each] for each in vanished if not own and stored[each]["source"] == document.source)
            name = own["name"] if own else self._free_name(document, stored, former)
            revision = self._revision(document, name, stored.get(self._session_id(document, name)))
            read_otherwise = (row for row in by_origin[document.origin] if row is not own)  # as a note, say
            revision.outdated += [p["id"] for row in read_otherwise for p in row["parts"] if not p["is_replaced"]]
            revisions.append(revision)
        return revisions

    def _vanished_with_the_words_of(self, documents: Sequence[Document]) -> list[str]:
        records = (record for each in documents if each.is_a_file for record in each.records[:_PARTS_LOOKED_FOR])
        wordings = [self._capture.wording(self._space, record.incoming) for record in records]
        rows = self._graph.run("documents/holding", wordings=wordings) if wordings else []
        return sorted(row["id"] for row in rows if not _exists(row["origin"]))

    def _free_name(self, document: Document, stored: dict[str, Row], vanished: Iterable[Row]) -> str:
        """A renamed note keeps its session, and so what the owner has decided about it."""
        former_names = [each["name"] for each in vanished if _is_the_same(document, each)]
        for name in (*former_names, *document.sessions):
            session = self._session_id(document, name)
            is_taken = self._origins.get(session, document.origin) != document.origin
            if not is_taken and (session not in stored or _is_the_same(document, stored[session])):
                break
        if document.is_a_file:
            self._origins[session] = document.origin
        return name

    def _revision(self, document: Document, name: str, stored: Row | None) -> Revision:
        has_moved = stored and stored["origin"] != document.origin and not _exists(stored["origin"])
        moved_from = (stored["origin"] or "") if stored and has_moved else None
        revision = Revision(self._session_id(document, name), document.origin, moved_from)
        versions = defaultdict(list)
        for part in stored["parts"] if stored else ():
            versions[_key(part)].append(part)
        for seq, record in enumerate(document.records):
            message = record.incoming.message
            if source_id := self._version(record, versions.pop(str(message.id), []), seq, revision):
                placed = {"source": document.source, "session": name, "id": source_id, "seq": seq}
                incoming = replace(record.incoming, message=message.model_copy(update=placed), origin=document.origin)
                revision.records.append(replace(record, incoming=incoming))
                revision.current.append(identity.memory_id(self._space, document.source, name, source_id))
        revision.outdated += [part["id"] for parts in versions.values() for part in parts if not part["is_replaced"]]
        revision.is_edited &= stored is not None
        return revision

    def _version(self, record: Record, versions: list[Row], seq: int, revision: Revision) -> str | None:
        """The id to store it under. None if a later version is stored."""
        message, live = record.incoming.message, [part for part in versions if not part["is_replaced"]]
        wording = self._capture.wording(self._space, record.incoming) if versions else None
        for place, part in enumerate(live):
            if part["wording"] == wording:
                revision.outdated += [earlier["id"] for earlier in live[:place]]
                revision.is_edited |= part["seq"] != seq
                return str(part["source_id"])
        at = self._capture.local_time(message.at, message.tz)
        if at and any(part["at"] is not None and part["at"] > at.timestamp() for part in live):
            revision.older_copies += 1
            return None
        revision.outdated += [part["id"] for part in live]
        revision.is_edited = True
        return f"{message.id}/{identity.digest(versions[-1]['id'])[:8]}" if versions else message.id

    def _session_id(self, document: Document, name: str) -> str:
        return identity.session_id(self._space, document.source, name)


def _key(part: Row) -> str:
    return str(part["source_id"].partition("/")[0])


def _is_the_same(document: Document, stored: Row) -> bool:
    """Whether a file of the same name is this one, copied or moved. In doubt it is another, and nothing is replaced."""
    held = {_key(part) for part in stored["parts"] if not part["is_replaced"]}
    holds = {record.incoming.message.id for record in document.records}
    if not document.is_a_file or held == holds:
        return True
    if not (origin := stored["origin"]) or _exists(origin):
        return False
    return len(held & holds) >= len(held) / 2 > 0


def _exists(origin: str | None) -> bool:
    try:
        return bool(origin and origin.startswith("/") and Path(origin).exists())
    except OSError:  # it may well be there
        return True


def vanished_from(
    graph: Graph, folder: str, spaces: Iterable[str], present: Container[str] = ()
) -> tuple[list[Document], int]:
    """Each as a document with nothing in it; and how many there are in all. Transcripts are never among them."""
    rows = graph.run("documents/in_folder", spaces=list(spaces), folder=repair(folder).rstrip("/") + "/")
    gone = (row for row in rows if row["origin"] not in present and not _exists(row["origin"]))
    return [Document(row["source"], row["origin"], (row["name"],), (), row["space"]) for row in gone], len(rows)


def looks_like_an_accident(gone: int, notes: int) -> bool:
    return gone > max(_FEW_NOTES, notes / 2)


def revise(space: str, revision: Revision, import_id: str, transaction: Transaction) -> None:
    """The new parts are stored by now."""
    run = transaction.run
    if revision.has_moved:
        run("documents/set_origin", id=revision.session, origin=revision.origin)
    if revision.is_edited or revision.outdated:
        settlement = Settlement(transaction, space, "owner:edit")
        run("imports/before_replacing", ids=revision.outdated, import_id=import_id)
        _stay_forgotten(settlement, revision)
        _pass_claims_on(settlement, revision)
        now, past_key = transaction.now().isoformat(), space_key(past_shelf(space))
        referrers = run("documents/replace", ids=revision.outdated, now=now, past_key=past_key)
        places = zip(revision.current, revision.records, strict=True)
        run("documents/reorder", parts=[{"id": memory, "seq": each.incoming.message.seq} for memory, each in places])
        run("link/chain", ids=revision.current)
        add_links(space, [row["referrer"] for row in referrers], transaction)
        settlement.commit()
    if revision.outdated:
        write_receipt(transaction, space, uuid.uuid4().hex, "owner", "replaced", revision.outdated)


def _stay_forgotten(settlement: Settlement, revision: Revision) -> None:
    run = settlement.transaction.run
    forgotten = [row["id"] for row in run("documents/stay_forgotten", ids=revision.current)]
    for claim in (claim_from_row(row["claim"]) for row in run("beliefs/claims_of", memories=forgotten)):
        settlement.update(claim, retracted_as=claim.retracted_as or claim.fact or UNBELIEVED)


def _pass_claims_on(settlement: Settlement, revision: Revision) -> None:
    """What an edit left standing stays the same fact, with whatever the owner decided about it."""
    transaction = settlement.transaction
    old = [claim_from_row(row["claim"]) for row in transaction.run("beliefs/claims_of", memories=revision.outdated)]
    if not old:
        return
    sources = load_sources(transaction, settlement.space, revision.current)
    topics = {claim.topic for claim in old}
    heard = [claim for source in sources for claim in claims_by_rule(source) if claim.topic in topics]
    by_rule = [claim for claim in old if claim.method != "model" and not claim.overrides]
    for claim in settlement.add(heard):
        if earlier := next((each for each in by_rule if restates(claim, each)), None):
            marks = {name: getattr(earlier, name) for name in _INHERITED}
            settlement.update(
                claim, compatible=list(earlier.compatible), inherits=[earlier.id, *earlier.inherits], **marks
            )
    settlement.add([moved for claim in old if claim not in by_rule and (moved := _moved(claim, sources))])
    for claim in old:
        settlement.update(claim, retracted_as=claim.retracted_as or claim.fact or UNBELIEVED)


def _moved(claim: Claim, sources: Sequence[Source]) -> Claim | None:
    """The same claim, on the part that now holds its words."""
    for source in sources:
        if (start := source.text.find(claim.quote)) >= 0:
            moved = replace(
                claim, memory=source.id, position=source.position, start=start, end=start + len(claim.quote)
            )
            return replace(moved, id=f"c_{digest(claim.id, source.id)}", inherits=(claim.id, *claim.inherits))
    return None
