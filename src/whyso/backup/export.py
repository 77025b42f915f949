"""Writing spaces to an archive. Each is held still while it is read, but for new messages."""

import errno
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Self

from whyso.backup.archive import ArchiveWriter, as_line, writing_archive
from whyso.graph.connection import Graph, Row, Transaction
from whyso.model.errors import InvalidInputError, UnavailableError
from whyso.model.operations import Archive, ExportRequest, Progress
from whyso.rules.erasure import Seal
from whyso.rules.traces import without_traces

# They say what this store's workers are doing, not what is remembered.
_TRANSIENT = {"Space": ("written_at",), "Pending": ("error", "is_parked")}
_BETWEEN_REPORTS = 2000


def export(graph: Graph, seal: Seal, request: ExportRequest, report: Callable[[Progress], None]) -> Archive:
    path = Path(request.path)
    if path.is_dir():
        raise InvalidInputError(f"{path} is a folder.", "Name a file, such as backup.jsonl.gz.")
    if path.exists() and (not request.overwrite or not path.is_file()):
        raise InvalidInputError(f"{path} exists already.", "Choose another name, or pass --overwrite.")
    spaces = [row["name"] for row in graph.run("export/spaces") if request.space in (None, row["name"])]
    empty = [] if spaces else [f"{f'The space {request.space}' if request.space else 'The store'} is empty."]
    if empty and path.exists():
        raise InvalidInputError(f"{empty[0]} {path} was not overwritten.", "Check the space's name, and WHYSO_HOME.")
    archive = write_spaces(graph, seal, path, spaces, report)
    return archive.model_copy(update={"warnings": empty})


def write_spaces(
    graph: Graph, seal: Seal, path: Path, spaces: list[str], report: Callable[[Progress], None]
) -> Archive:
    counts = Counter[str]()
    try:
        with writing_archive(path, spaces) as archive:
            for space in spaces:
                _write_space(graph, seal, space, archive, counts, report)
    except OSError as error:
        cause = f"Cannot write {path}: {error.strerror}."
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # the request was right, and can be tried again
            raise UnavailableError(cause, "Free some space on that disk.") from error
        raise InvalidInputError(cause, "Check the place, and its disk.") from error
    return Archive(
        path=str(path), spaces=spaces, memories=counts["Memory"], facts=counts["Fact"], edges=counts["edges"]
    )


def _write_space(
    graph: Graph,
    seal: Seal,
    space: str,
    archive: ArchiveWriter,
    counts: Counter[str],
    report: Callable[[Progress], None],
) -> None:
    def write(kind: str, line: bytes) -> None:
        archive.write(line)
        counts[kind] += 1
        if counts.total() % _BETWEEN_REPORTS == 0:
            report(Progress(stage="Exporting", done=counts.total(), total=0))

    with graph.holding_still(space, partial(_Moment.of, space)) as (moment, transaction):
        nodes = transaction.stream("export/read_nodes", space=space)
        for row in chain([{"label": "Space", "properties": moment.space}], nodes):
            if properties := moment.as_it_was(row["label"], row["properties"]):
                properties = (
                    without_traces(row["label"], properties, moment.living, seal) if moment.living else properties
                )
                write(row["label"], as_line({"node": row["label"], "properties": properties}))
        for row in transaction.stream("export/read_edges", space=space, arrivals=moment.space["arrivals"]):
            edges = (
                {"edge": kind, "from": row["source"], "to": to, "properties": held} for kind, to, held in row["edges"]
            )
            for line in sorted(map(as_line, edges)):
                write("edges", line)


@dataclass(frozen=True)
class _Moment:
    """A space as it was when its export began. What is added meanwhile is left for the next."""

    space: Row
    sessions: dict[str, int]  # the next place in each
    living: set[str]

    @classmethod
    def of(cls, space: str, transaction: Transaction) -> Self:
        [found] = transaction.run("export/moment", space=space)
        living = {each for row in transaction.stream("export/living", space=space) for each in row["names"]}
        return cls(found["space"], dict(found["sessions"]), living)

    def as_it_was(self, label: str, node: Row) -> Row | None:
        if label == "Session":
            return node | {"next_seq": self.sessions[node["id"]]} if node["id"] in self.sessions else None
        if node.get("arrival", 0) > self.space["arrivals"]:
            return None
        return {key: value for key, value in node.items() if key not in _TRANSIENT.get(label, ())}
