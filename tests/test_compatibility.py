"""What a release offered keeps working, and what it stored keeps opening."""

import gzip
import json
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from support.interface import interface
from support.released import write_as_released
from support.service import believed, tell

from whyso.cypher import migrations
from whyso.graph.connection import Graph
from whyso.graph.migrations import migrate

RELEASED = Path(__file__).parent / "cases" / "released"
ARCHIVES = sorted(RELEASED.glob("*.jsonl.gz"))


def test_the_public_interface_only_grows():
    pinned, offered = set((RELEASED / "interface.txt").read_text().splitlines()), set(interface())
    assert sorted(pinned - offered) == [], "programs rely on these"
    assert sorted(offered - pinned) == [], "if these are meant to be public for good, add them to interface.txt"


def check_the_archives_contents(client, archive):
    nodes = [json.loads(line).get("node") for line in gzip.decompress(archive.read_bytes()).splitlines()]
    assert (client.status().memories, client.status().facts) == (nodes.count("Memory"), nodes.count("Fact"))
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


def test_a_populated_store_goes_through_every_migration_and_keeps_all_it_held(own_service, neo4j, cypher):
    def held():
        nodes = cypher("MATCH (n) WHERE n.space <> '' RETURN labels(n), properties(n) ORDER BY elementId(n)")
        return str(
            (nodes, cypher("MATCH (a)-[e]->(b) RETURN a.id, type(e), properties(e), b.id ORDER BY elementId(e)"))
        )

    for kind in ("CONSTRAINT", "INDEX"):
        for row in cypher(f"SHOW {kind} YIELD name WHERE name STARTS WITH 'whyso' RETURN name"):
            cypher(f"DROP {kind} {row['name']}")
    with closing(Graph(neo4j.bolt_url, "neo4j", neo4j.password, "neo4j")) as graph:
        every, before = migrations(), None
        for newest in every:
            with patch("whyso.cypher.migrations", return_value={n: steps for n, steps in every.items() if n <= newest}):
                assert migrate(graph, lambda: None).format == newest
            if before is None:
                write_as_released(graph, ARCHIVES[0])
                before = held()
            assert held() == before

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
