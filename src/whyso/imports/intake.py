"""Storing what an import brings for one space, less what is stored already under another key."""

from dataclasses import dataclass, field, replace
from functools import partial

from whyso.graph.connection import Graph
from whyso.imports.documents import Documents, revise
from whyso.imports.findings import Document, Record
from whyso.imports.references import References
from whyso.ingest.capture import Capture
from whyso.model.operations import ImportFailure, ImportRequest
from whyso.rules.identity import session_id


class Copies:
    """For one space, and one import."""

    def __init__(self, graph: Graph, capture: Capture, space: str, include_erased: bool) -> None:
        self.erased = 0
        self._graph = graph
        self._capture = capture
        self._space = space
        self._include_erased = include_erased
        self._unique_ids: set[str | None] = set()

    def without(self, records: list[Record]) -> list[Record]:
        return self._without_live_copies(self._without_repeated_ids(records))

    def _without_repeated_ids(self, records: list[Record]) -> list[Record]:
        keys = [r.incoming.message.model_dump(include={"source", "session", "id"}) for r in records if r.has_unique_id]
        if keys:
            known = self._graph.run("capture/known_source_ids", space=self._space, messages=keys)
            self._unique_ids.update(row["id"] for row in known)
        kept = []
        for record in records:
            if not record.has_unique_id or record.incoming.message.id not in self._unique_ids:
                kept.append(record)
            if record.has_unique_id:
                self._unique_ids.add(record.incoming.message.id)
        return kept

    def _without_live_copies(self, records: list[Record]) -> list[Record]:
        wanted = []
        for place, record in enumerate(records):
            message = record.incoming.message
            if copy := record.live_copy:
                session = session_id(self._space, message.source or "", message.session or "")
                wording = self._capture.wording(self._space, record.incoming)
                where = {
                    "session_id": session if copy.kind == "turn" else None,
                    "own_ids": copy.own_ids,
                    "live_ids": copy.live_ids,
                }
                forms_of = self._capture.seal.forms_of
                sealed = {
                    "wordings": forms_of(wording),
                    "session_ids": forms_of(session) if where["session_id"] else None,
                }
                wanted.append({"place": place, "wording": wording, "role": message.role, **where, **sealed})
        rows = self._graph.run("capture/known_wordings", memories=wanted) if wanted else []
        erased = set() if self._include_erased else {row["place"] for row in rows if row["is_erased"]}
        self.erased += len(erased)
        known = erased | {row["place"] for row in rows if row["is_stored"]}
        return [record for place, record in enumerate(records) if place not in known]


@dataclass
class Stored:
    ids: list[str] = field(default_factory=list)
    added: int = 0
    skipped: int = 0
    erased: int = 0
    replaced: int = 0
    failures: list[ImportFailure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Intake:
    def __init__(
        self, graph: Graph, capture: Capture, space: str, request: ImportRequest, import_id: str | None
    ) -> None:
        self._import_id = import_id
        self.references = References(graph, space)
        self._graph = graph
        self._capture = capture
        self._space = space
        self._request = request
        self._documents = Documents(graph, capture, space)
        self._copies = Copies(graph, capture, space, request.include_erased)
        self._previewed: set[int] = set()
        self._brought = 0

    def store(self, records: list[Record], documents: list[Document]) -> Stored:
        revisions = self._documents.revisions(documents) if documents else []
        stored = self._store_records(records + [record for revision in revisions for record in revision.records])
        self.references.aliases += [alias for document in documents for alias in document.aliases]
        for revision in revisions:
            # Two people's notes may share half of their parts, if they came from one template.
            if revision.moved_from and len(revision.outdated) <= len(revision.records) // 4:
                self.references.note_move(revision.moved_from, revision.origin)
            stored.replaced += len(revision.outdated)
            stored.skipped += revision.older_copies
            if self._import_id and (revision.outdated or revision.is_edited or revision.has_moved):
                self._graph.write(self._space, partial(revise, self._space, revision, self._import_id))
        return stored

    def _store_records(self, records: list[Record]) -> Stored:
        request, erased_before = self._request, self._copies.erased
        kept = self._copies.without(records)
        if request.dry_run:
            kept = [record for record in kept if self._is_first_preview(record)]
        marked = {"import_id": self._import_id}
        incoming = [replace(record.incoming, properties=record.incoming.properties | marked) for record in kept]
        if request.dry_run:
            added = self._capture.preview(self._space, incoming, request.include_erased)
        else:
            added = self._capture.store(
                self._space, incoming, live=False, include_erased=request.include_erased, brought=self._brought
            )
        self._brought += added.added
        by_id = dict(zip(added.ids, kept, strict=True))
        for memory, record in by_id.items():
            self.references.note(memory, record)
        return Stored(
            ids=added.ids,
            added=added.added,
            skipped=len(records) - added.added - len(added.conflicts),
            erased=added.erased + self._copies.erased - erased_before,
            failures=[_conflict(by_id[memory]) for memory in added.conflicts],
            warnings=added.warnings,
        )

    def _is_first_preview(self, record: Record) -> bool:
        """Dumps overlap, and a dry run cannot find the first copy in the store."""
        if not record.incoming.origin:
            return True
        key = hash((record.incoming.origin, record.incoming.message.id, record.incoming.message.text))
        is_first = key not in self._previewed
        self._previewed.add(key)
        return is_first


def _conflict(record: Record) -> ImportFailure:
    reason = "its id is taken by another text in the same session; give it another id, or pass --session"
    if record.line is None:
        reason = f"message {record.incoming.message.id} is stored with another text, which was kept"
    return ImportFailure(file=record.file, line=record.line, reason=reason)
