"""What a release offered keeps working, and what it stored keeps opening."""

import gzip
import json
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from support.released import write_as_released
from support.service import believed, said, tell

from whyso.cypher import migrations
from whyso.graph.connection import Graph
from whyso.graph.migrations import migrate

RELEASED = Path(__file__).parents[1] / "cases" / "released"
ARCHIVES = sorted(RELEASED.glob("*.jsonl.gz"))


def check_the_archives_contents(client, archive):
    rows = [json.loads(line) for line in gzip.decompress(archive.read_bytes()).splitlines()]
    memories, facts = ({r["properties"]["id"] for r in rows if r.get("node") == label} for label in ("Memory", "Fact"))
    assert client.status().memories == len(memories)
    assert {fact.id for fact in client.facts(status="all")} >= facts, "and the noticer may find more"
    assert believed(client).items() >= {"User lives in Lisbon": "superseded", "User lives in Porto": "active"}.items()
    assert "User lives in Lisbon" in client.recall("Where do I live?", as_of="2026-02-01").context
    assert "CONTESTED" in client.recall("When is my birthday?").context
    assert {item.kind for item in client.review().items} == {"contest", "insight"}
    assert ([entry.text for entry in client.pending().entries], len(client.journal().thoughts)) == (
        ["Order more clay"],
        1,
    )
    assert client.add([{"id": "erased", "text": "My locker code is heron."}]).erased == 1
    tell(client, "I moved to Braga.")
    assert believed(client)["User lives in Porto"] == "superseded"
    assert ("failed" in [run.outcome for run in client.reflect().jobs], client.audit().broken) == (False, [])


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_an_archive_of_each_released_format_is_restored(own_service, archive):
    (client := own_service.client()).restore(archive)
    check_the_archives_contents(client, archive)


def test_a_store_of_the_first_format_is_upgraded(own_service, neo4j):
    with closing(Graph(neo4j.bolt_url, "neo4j", neo4j.password, "neo4j")) as graph:
        with patch("whyso.cypher.migrations", return_value={1: migrations()[1]}):
            migrate(graph, lambda: None)
        write_as_released(graph, ARCHIVES[0])

    check_the_archives_contents(own_service.client(), ARCHIVES[0])


@pytest.mark.parametrize("way", ["upgrade", "restore"])
def test_what_the_first_releases_defaults_did_is_mended(own_service, neo4j, cypher, tmp_path, way):
    unmended = RELEASED / "unmended" / "archive-1.jsonl.gz"
    records = [json.loads(line) for line in gzip.decompress(unmended.read_bytes()).splitlines()]
    [tombstone] = [each["properties"] for each in records if each.get("node") == "Tombstone"]
    client = own_service.client()
    if way == "restore":
        client.restore(unmended)
    else:
        with closing(Graph(neo4j.bolt_url, "neo4j", neo4j.password, "neo4j")) as graph:
            with patch("whyso.cypher.migrations", return_value={n: s for n, s in migrations().items() if n <= 6}):
                migrate(graph, lambda: None)
            write_as_released(graph, unmended)

    assert client.status().memories == [each.get("node") for each in records].count("Memory")
    facts = believed(client)
    assert [facts[f"User lives in {city}"] for city in ("Lisbon", "Porto")] == ["superseded", "active"]
    assert [facts[f"Mara lives in {place}"] for place in ("New York", "Brooklyn")] == ["active", "active"]
    assert facts["User is allergic to peanuts"] == "active"
    assert [memory.text for memory in client.memories() if memory.status == "archived"] == [
        "Bought plums at the market"
    ]
    assert cypher("MATCH ()-[c:CONTRADICTS {state: 'expired'}]->() RETURN c") == []

    review = client.review()
    [edit], [secret] = review.edits, review.secrets
    assert (edit.is_in_force, facts[edit.text]) == (True, "active")
    assert secret.text == "My password is [redacted] and I never change it."
    assert any("sunshine" in memory.text for memory in client.memories())
    for receipt in (client.reject(edit.token).receipt, client.approve(secret.token).receipt):
        client.undo(receipt)
    assert (client.review(), believed(client)[edit.text]) == (review, "active")
    client.reject(edit.token)
    client.approve(secret.token)
    assert (believed(client)[edit.text], client.review().edits, client.review().secrets) == ("retracted", [], [])

    client.export(tmp_path / "a.gz")
    backups = list(own_service.home.backups.glob("*before-upgrade*"))
    assert len(backups) == (way == "upgrade")
    for archive in (tmp_path / "a.gz", *backups):
        text = gzip.decompress(archive.read_bytes()).decode()
        assert [name for name in ("id", "content", "wording") if tombstone[name] in text] == []
    assert client.add([{"text": "My locker is 4821.", "at": "2026-01-05"}]).erased == 1
    assert client.audit().broken == []


def test_a_store_from_a_newer_release_is_refused_untouched(own_service, cypher):
    def snapshot():
        files = {path: path.stat().st_mtime_ns for path in own_service.home.vectors.rglob("*")}
        return cypher("MATCH (n) RETURN properties(n) ORDER BY elementId(n)"), files

    own_service.client().add(said("The kiln is gas fired"), wait=True)
    own_service.stop()
    cypher("MATCH (store:WhysoStore) SET store.format = 999")
    before = snapshot()

    assert "written by a newer whyso" in own_service.cli("up", fails=True).stderr
    assert snapshot() == before


def test_migrations_are_numbered_in_order_and_safe_to_repeat(own_service, cypher):
    assert list(migrations()) == list(range(1, len(migrations()) + 1))
    own_service.client().add(said("The kiln is gas fired"), wait=True)
    own_service.stop()
    cypher("MATCH (store:WhysoStore) SET store.format = 0")

    assert "gas fired" in own_service.client().recall("kiln").context
    assert cypher("MATCH (store:WhysoStore) RETURN store.format AS format") == [{"format": len(migrations())}]
