"""Reading files without a store, and checking a sample against its expected.json."""

import json
from datetime import UTC, datetime
from pathlib import Path

from whyso.imports.findings import Document, Record
from whyso.imports.formats.detect import read_path
from whyso.model.operations import ImportFailure, ImportRequest

CASES = Path(__file__).parent.parent / "cases" / "imports"


def findings(path, kind=object, **options):
    """With each document's records in its place."""
    found = read_path(ImportRequest(path=str(path), **options))
    flat = (part for each in found for part in (each.records if isinstance(each, Document) else [each]))
    return [each for each in flat if isinstance(each, kind)]


def messages(path, **options):
    return [record.incoming.message for record in findings(path, Record, **options)]


def causes(path, **options):
    return " ".join(failure.reason for failure in findings(path, ImportFailure, **options))


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def import_sample(service, client, sample, **options):
    """Returns the result, and the memory of each expected text with that text's expectations."""
    expected = json.loads((CASES / sample.partition("/")[0] / "expected.json").read_text())
    before = contents(CASES)
    planned = client.import_path(CASES / sample, dry_run=True, **options)
    assert client.status().memories == 0
    done, again = (client.import_path(CASES / sample, **options) for _ in range(2))

    stored = {space: list(service.client(space).memories()) for space in done.spaces}
    assert (planned, again.imported, again.replaced) == (done.model_copy(update={"import_id": None}), 0, 0)
    assert {space: len(memories) for space, memories in stored.items()} == done.spaces
    assert contents(CASES) == before
    unwanted = [each["text"] for each in expected["must_not_import"]] + list("\ue200\ue201\ue202")
    assert [text for text in unwanted if any(text in memory.text for memory in stored[client.space])] == []
    found = []
    for wanted in expected["must_import"]:
        matches = [m for memories in stored.values() for m in memories if wanted["text"] in m.text]
        [memory] = [m for m in matches if (m.at and m.at.replace(microsecond=0)) == _time(wanted["time"])]
        assert len(matches) == sum(each["text"] == wanted["text"] for each in expected["must_import"])
        found.append((wanted, memory))
    return done, found


def references(client):
    """Each as its tier, and the sessions that it joins."""
    query = """MATCH (a:Memory {space: $space})-[edge:RELATED]->(b)
               WHERE edge.tier IN ['explicit_reference', 'provenance']
               RETURN edge.tier AS tier, a.session AS a, b.session AS b"""
    return {(row["tier"], *sorted([row["a"], row["b"]])) for row in client.cypher(query, {"space": client.space}).rows}


def _time(written):
    at = written and datetime.fromisoformat(written.removesuffix(" local"))
    return at and at.replace(tzinfo=at.tzinfo or UTC)
