"""Reading an archive into its spaces. All of it is checked before any of it is written."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import IO

from whyso.backup.archive import damaged, decoded, read_archive
from whyso.backup.erasure import Remains
from whyso.backup.folder import BackupFolder
from whyso.graph.connection import Graph, Row
from whyso.graph.copies import batches
from whyso.model.errors import InvalidInputError
from whyso.model.operations import Archive, Progress, RestoreRequest
from whyso.rules.erasure import Seal

_LINKED = ("Session", "Memory", "Fact", "Claim", "Entity", "Receipt", "Thought", "Need")
_KEYS: dict[str, tuple[str, ...]] = dict.fromkeys(
    (*_LINKED, "Tombstone", "LedgerEntry", "Tuning", "TunedModel"), ("id",)
)
_KEYS |= {"Space": ("space",), "LedgerDay": ("day",), "JobCursor": ("job",), "Pending": ("target", "stage")}
_CLEARED_AT_ONCE = 2000
_FOREIGN_KEY = (
    "Things were erased in the data folder that this came from, and importing their files here could bring them back. "
    "To keep them out, copy erasure.key from that folder to this one, and run `whyso down`."
)
_Report = Callable[[Progress], None]


def restore(graph: Graph, seal: Seal, backups: BackupFolder, request: RestoreRequest, report: _Report) -> Archive:
    """Other writers are refused until it ends. If it is interrupted, running it again starts over."""
    if not (path := Path(request.path)).is_file():
        raise InvalidInputError(f"{path} is not a file.", "Check the path.")
    try:
        with path.open("rb") as file:
            report(Progress(stage="Checking", done=0, total=0))
            erasures = {} if request.include_erased else backups.erasures(with_earlier_stores=True)
            remains = Remains(_checked(file), erasures, seal)
            counts, spaces, keys = _census(remains.of(_checked(file)))
            backup = backups.take("before-restore", only=remains.spaces) if request.replace else None
            _clear(graph, remains.spaces, request.replace, report)
            records = remains.of(_checked(file))
            _write(
                graph, seal, records, lambda done: report(Progress(stage="Restoring", done=done, total=counts.total()))
            )
            for memories in (
                batches(r for r in _checked(file) if r.get("node") == "Memory") if request.include_erased else ()
            ):
                sought = [seal.sought(each["properties"], is_of_a_note=False) for each in memories]
                graph.run("erase/tombstones", memories=sought, lift=True)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    for name in remains.spaces:
        graph.run("export/mark_for_embedding", space=name, now=time.time())
    graph.run("export/finish_restore", spaces=spaces)
    held = {"memories": counts["Memory"], "facts": counts["Fact"], "edges": counts["edges"], "erased": remains.left_out}
    warnings = [_FOREIGN_KEY] * bool(keys.difference(seal.names))
    return Archive(path=str(path), spaces=remains.spaces, backup=backup and backup.path, warnings=warnings, **held)


def _clear(graph: Graph, spaces: list[str], replace: bool, report: _Report) -> None:
    if spaces and (occupied := graph.run("export/begin_restore", spaces=spaces, replace=replace)[0]["occupied"]):
        raise InvalidInputError(
            f"The store is not empty: the space {occupied[0]} holds memories. Nothing was changed.",
            "--replace backs it up, and then replaces it.",
        )
    for space in spaces:
        while graph.run("export/clear", space=space, limit=_CLEARED_AT_ONCE)[0]["deleted"]:
            report(Progress(stage="Clearing", done=0, total=0))


def _census(records: Iterable[Row]) -> tuple[Counter[str], list[Row], set[str]]:
    """The counts, the spaces, and the names of the keys that sealed the tombstones."""
    counts, spaces, keys = Counter[str](), [], set()
    for record in records:
        counts[record.get("node", "edges")] += 1
        if record.get("node") == "Space":
            spaces.append(record["properties"])
        elif record.get("node") == "Tombstone" and "key" in record["properties"]:
            keys.add(record["properties"]["key"])
    return counts, spaces, keys


def _checked(file: IO[bytes]) -> Iterator[Row]:
    """A right checksum says that the file is whole, not that it makes a graph."""
    spaces: list[str] = []
    keys: set[tuple[object, ...]] = set()
    for number, record in read_archive(file):
        try:
            properties = {key: decoded(value) for key, value in record["properties"].items()}
            if record.get("node") == "Space":
                _require(
                    properties["space"] not in spaces and isinstance(properties["space"], str), "a space comes twice"
                )
                spaces, keys = [*spaces, properties["space"]], set()
            if "edge" in record:
                _require(re.fullmatch(r"\w+", record["edge"]), "an edge has no type")
                _require({("", record["from"]), ("", record["to"])} <= keys, "an edge leads to nothing")
            else:
                label = record["node"]
                key = ("" if label in _LINKED else label, *(properties[name] for name in _KEYS[label]))
                _require(key not in keys and properties["space"] == spaces[-1], "a node is repeated or out of place")
                keys.add(key)
        except ValueError as error:
            raise damaged(f"in line {number:,}, {error}") from error
        except (LookupError, TypeError, AttributeError) as error:
            raise damaged(f"line {number:,} is neither a node nor an edge") from error
        yield record | {"properties": properties}


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _write(graph: Graph, seal: Seal, whole: Iterable[Row], report: Callable[[int], None]) -> None:
    elements: dict[str, str] = {}
    done = 0
    for label, records in groupby(whole, lambda record: record.get("node")):
        if label == "Space":
            elements.clear()
            continue
        for rows in batches(records):
            if label == "Tombstone":
                graph.run("erase/write_tombstones", tombstones=[seal.tombstone(row["properties"]) for row in rows])
            elif label == "TunedModel":
                graph.run("training/restore", models=[row["properties"] for row in rows])
            elif label:
                nodes = [
                    {"id": r["properties"].get("id"), "labels": [label], "properties": r["properties"]} for r in rows
                ]
                written = graph.run("compact/write_nodes", rows=nodes)
                elements |= {row["old"]: row["new"] for row in written if label in _LINKED}
            else:
                ends = ({"source": elements[row["from"]], "target": elements[row["to"]]} | row for row in rows)
                graph.run("compact/write_edges", rows=[row | {"type": row["edge"]} for row in ends])
            report(done := done + len(rows))
