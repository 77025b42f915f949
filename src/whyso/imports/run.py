"""An import from start to end: read, store in batches, and wait until all is searchable."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from whyso.beliefs.receipts import write_receipt
from whyso.graph.connection import Graph
from whyso.hosts.off_the_record import OffTheRecord
from whyso.imports.documents import looks_like_an_accident, vanished_from
from whyso.imports.findings import Document, Finding, Notice, Record, Skip
from whyso.imports.folders import entries_of
from whyso.imports.intake import Intake, Stored
from whyso.ingest.capture import Capture, Incoming
from whyso.ingest.enrich.reader import ModelReader
from whyso.ingest.indexing import Awaited, Indexing
from whyso.model.operations import Imported, ImportFailure, ImportRequest, Progress
from whyso.rules.unkept import has_private, without_private

_BATCH_RECORDS = 500
_BATCH_CHARS = 2_000_000
_MOST_READ_UNASKED = 200  # a larger import spends no model calls until `enrich`
_MOST_REPORTED = 100
_MOST_NAMED = 5
_AGENTS = ("hermes", "claude-code", "codex")  # a pause covers their histories


class _Batch:
    def __init__(self) -> None:
        self.records: dict[str, list[Record]] = defaultdict(list)
        self.documents: dict[str, dict[str, Document]] = defaultdict(dict)
        self._count = self._chars = 0

    def add(self, space: str, finding: Record | Document) -> None:
        if isinstance(finding, Record):
            self.records[space].append(finding)
        else:
            self.documents[space][finding.origin] = finding
        records = (finding,) if isinstance(finding, Record) else finding.records
        self._count += len(records) or 1
        self._chars += sum(len(record.incoming.message.text) for record in records)

    def has_room_for(self, space: str, finding: Record | Document) -> bool:
        """Two copies of one document must be stored one after the other."""
        is_repeat = isinstance(finding, Document) and finding.origin in self.documents.get(space, ())
        return self._count < _BATCH_RECORDS and self._chars < _BATCH_CHARS and not is_repeat


class Import:
    def __init__(
        self,
        graph: Graph,
        capture: Capture,
        indexing: Indexing,
        reader: ModelReader,
        pauses: OffTheRecord,
        request: ImportRequest,
    ) -> None:
        self.result = Imported(import_id=None if request.dry_run else f"i_{secrets.token_hex(4)}")
        self._pauses = pauses
        self._unanswerable: dict[tuple[str | None, str | None], str] = {}  # by session, why its last prompt is out
        self._graph = graph
        self._capture = capture
        self._indexing = indexing
        self._reader = reader
        self._request = request
        self._intakes: dict[str, Intake] = {}
        self._ids: list[tuple[str, str]] = []  # each with its space
        self._erased = 0

    def run(self, findings: Iterable[Finding]) -> Iterator[Progress | Imported]:
        yield from self.store(findings)
        if own := self.result.import_id:
            write_receipt(
                self._graph, self._request.space, own, "owner", "import", [own], {"added": self.result.imported}
            )
            yield from self._await_indexing()
            yield from self._await_model()
        yield self.result

    def with_deletions(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Notes that an earlier import of this folder brought, and that are gone from it, become history."""
        spaces, folder = {self._request.space}, Path(self._request.path)
        for finding in findings:
            spaces |= {finding.space} if isinstance(finding, Document) and finding.space else set()
            yield finding
        if not folder.is_dir():
            return
        gone, notes = vanished_from(self._graph, str(folder.resolve()), spaces)
        names = ", ".join(Path(each.origin).name for each in gone[:_MOST_NAMED]) + ", …" * (len(gone) > _MOST_NAMED)
        if gone and (looks_like_an_accident(len(gone), notes) or not any(entries_of(folder))):
            remedy = "If you deleted them, `whyso watch` on the folder makes them history."
            yield Notice(f"{len(gone):,} of its {notes:,} notes are gone, and are kept: {names}. {remedy}")
        else:
            yield from gone

    def store(self, findings: Iterable[Finding]) -> Iterator[Progress]:
        batch, result = _Batch(), self.result
        for finding in map(self._if_kept, findings):
            match finding:
                case Record() | Document():
                    if not batch.has_room_for(space := finding.space or self._request.space, finding):
                        self._store(batch)
                        batch = _Batch()
                        stage = "Reading" if self._request.dry_run else "Storing"
                        yield Progress(stage=stage, done=result.imported + result.skipped, total=0)
                    batch.add(space, finding)
                case Skip(reason):
                    result.skipped += 1
                    result.left_out[reason] = result.left_out.get(reason, 0) + 1
                case ImportFailure():
                    self._fail(finding)
                case Notice(message):
                    self._warn(message)
        self._store(batch)
        for intake in () if self._request.dry_run else self._intakes.values():
            for warning in intake.references.commit():
                self._warn(warning)
        if self._erased:
            result.warnings.append(f"{self._erased:,} were erased earlier and stay out; --include-erased takes them.")

    def _if_kept(self, finding: Finding) -> Finding:
        return Skip(why) if isinstance(finding, Record) and (why := self._why_unkept(finding.incoming)) else finding

    def _why_unkept(self, incoming: Incoming) -> str | None:
        """A reply may repeat its prompt, and so stays out with it. An agent's later replies may too."""
        message, why = incoming.message, None
        conversation, at = (message.source, message.session), self._capture.local_time(message.at, message.tz)
        if message.source in _AGENTS:
            folder = str((message.metadata or {}).get("cwd") or "")
            is_off = self._pauses.covers(at.timestamp() if at else 0, message.project, folder)
            why = "turns said off the record" if is_off else None
        if message.role == "assistant":
            return why or self._unanswerable.get(conversation)
        if for_its_reply := why or ("replies to private text" if has_private(message.text) else None):
            self._unanswerable[conversation] = for_its_reply
        elif message.source not in _AGENTS:
            self._unanswerable.pop(conversation, None)
        return why or (None if without_private(message.text) else "private messages")

    def _store(self, batch: _Batch) -> None:
        for space in sorted(batch.records.keys() | batch.documents.keys()):
            if space not in self._intakes:
                self._intakes[space] = Intake(self._graph, self._capture, space, self._request, self.result.import_id)
            self._count(space, self._intakes[space].store(batch.records[space], list(batch.documents[space].values())))
            self._indexing.wake()

    def _count(self, space: str, stored: Stored) -> None:
        result = self.result
        self._ids += [(space, memory) for memory in stored.ids[: _MOST_READ_UNASKED + 1 - len(self._ids)]]
        self._erased += stored.erased
        result.imported += stored.added
        result.skipped += stored.skipped
        result.replaced += stored.replaced
        result.spaces[space] = result.spaces.get(space, 0) + stored.added
        for failure in stored.failures:
            self._fail(failure)
        for warning in stored.warnings:
            self._warn(warning)

    def _fail(self, failure: ImportFailure) -> None:
        self.result.failed += 1
        if len(self.result.failures) < _MOST_REPORTED:
            self.result.failures.append(failure)

    def _warn(self, message: str) -> None:
        if len(self.result.warnings) < _MOST_REPORTED:
            self.result.warnings.append(self._capture.redact(message))

    def _await_indexing(self) -> Iterator[Progress]:
        total = self.result.imported + self.result.skipped
        for space in self._intakes:
            # Up to the newest arrival, so that a second run also waits for what an interrupted one stored.
            newest = self._graph.run("store/count", space=space)[0]["arrivals"]
            left = yield from self._indexing.follow(Awaited(space=space, up_to=newest), "Indexing", total)
            self.result.pending += left.items
            self.result.warnings += [each for each in left.obstacles if each not in self.result.warnings]

    def _await_model(self) -> Iterator[Progress]:
        if not self._reader.is_set or not self.result.imported:
            return
        if len(self._ids) > _MOST_READ_UNASKED:
            self.result.warnings.append("The chat model has not read these. `whyso enrich` says what that would take.")
            return
        yield Progress(stage="Reading with the chat model", done=0, total=0)
        for space in self._intakes:
            self._reader.mark_whole(space, [memory for own, memory in self._ids if own == space])
        left = self._indexing.wait(Awaited([memory for _, memory in self._ids]))
        self.result.warnings += [each for each in left.obstacles if each not in self.result.warnings]
