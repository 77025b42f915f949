"""An import from start to end: read, store in batches, and wait until all is searchable."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from whyso.graph.connection import Graph
from whyso.imports.findings import Document, Finding, Notice, Record, Skip
from whyso.imports.intake import Intake, Stored
from whyso.ingest.capture import Capture
from whyso.ingest.enrich.reader import ModelReader
from whyso.ingest.indexing import Awaited, Indexing
from whyso.model.operations import Imported, ImportFailure, ImportRequest, Progress

_BATCH_RECORDS = 500
_BATCH_CHARS = 2_000_000
_MOST_READ_UNASKED = 200  # a larger import spends no model calls until `enrich`
_MOST_REPORTED = 100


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
        self, graph: Graph, capture: Capture, indexing: Indexing, reader: ModelReader, request: ImportRequest
    ) -> None:
        self.result = Imported()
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
        if not self._request.dry_run:
            yield from self._await_indexing()
            yield from self._await_model()
        yield self.result

    def store(self, findings: Iterable[Finding]) -> Iterator[Progress]:
        batch, result = _Batch(), self.result
        for finding in findings:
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

    def _store(self, batch: _Batch) -> None:
        for space in sorted(batch.records.keys() | batch.documents.keys()):
            if space not in self._intakes:
                self._intakes[space] = Intake(self._graph, self._capture, space, self._request)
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
