"""Erasing, and all that it must reach."""

import json

import pytest
from support.service import believed, fact_with, tell

from whyso.rules.erasure import Words
from whyso.vectors.qdrant_embedded import EmbeddedQdrant
from whyso.vectors.store import Scope


def everything_in(cypher, space):
    nodes = cypher("MATCH (n {space: $space}) RETURN properties(n) ORDER BY elementId(n)", space=space)
    edges = cypher("MATCH ({space: $space})-[r]->() RETURN properties(r) ORDER BY elementId(r)", space=space)
    return str(nodes + edges).lower()


def test_a_preview_changes_nothing_and_erasing_reaches_all_that_was_derived(service, client, cypher, space, tmp_path):
    lines = ["First of all.", "My boat is called Marzipan.", "Last of all."]
    path = tmp_path / "chat.jsonl"
    path.write_text("".join(json.dumps({"text": text, "at": "2026-01-01"}) + "\n" for text in lines))
    client.import_path(path)
    client.remember("The dinghy has a name too", subject="dinghy", predicate="nickname", value="Little Marzipan")
    client.merge_entity("Marzipan II", into="user")
    client.reflect("reinforce")  # which flushes the ledger
    before = everything_in(cypher, space)

    preview = service.cli("erase", "--containing", "marzipan", "--space", space).stdout
    assert "would erase 2 memories, quoted by 2 facts" in preview
    assert everything_in(cypher, space) == before

    service.cli("erase", "--containing", "marzipan", "--yes", "--space", space)

    assert "marzipan" not in everything_in(cypher, space)
    assert cypher("MATCH (a {space: $space})-[:NEXT]->(b) RETURN a.text + b.text AS t", space=space) == [
        {"t": lines[0] + lines[2]}
    ]
    assert (client.status().memories, client.status().facts) == (2, 0)
    renamed = client.import_path(path.rename(tmp_path / "copy.jsonl"))
    assert "1 were erased earlier" in renamed.warnings[0]
    assert "marzipan" not in everything_in(cypher, space)
    client.import_path(tmp_path / "copy.jsonl", include_erased=True)
    assert list(believed(client)) == ["User's boat is called Marzipan"]


def test_text_is_matched_whatever_its_case_spacing_or_unicode_form(client):
    tell(client, "The word is MARZI\u0301PAN (x)\ncake", "The word is marzipan")
    assert client.erase(containing="marzípan (x) cake").memories == 1


@pytest.mark.parametrize(
    ("words", "named", "inside"),
    [
        ("Ana", ["Ask ana's sister", "我叫Ana。", "(ANA)"], ["No bananas for me", "The manager left", "Anaïs called"]),
        ("4821", ["Locker 4821.", "pin_4821"], ["Order 148210"]),
        ("北京", ["我住在北京很久了"], []),
        ("c++", ["I write C++17"], ["The abc++ tool"]),
    ],
)
def test_whole_words_are_erased_and_the_rest_are_counted(client, words, named, inside):
    client.add([{"text": text} for text in named + inside], wait=True)
    assert [Words(words).are_in(text) for text in named + inside] == [True] * len(named) + [False] * len(inside)

    erased = client.erase(containing=words, confirm=True)

    assert (erased.memories, erased.left_inside_words) == (len(named), len(inside))
    assert any("--inside-words" in warning for warning in erased.warnings) == bool(inside)
    assert any("Neo4j" in warning for warning in erased.warnings)
    assert [memory.text for memory in client.memories()] == inside
    assert client.erase(containing=words, inside_words=True, confirm=True).memories == len(inside)


def test_erasing_by_id_counts_the_repeats_that_stay(client):
    tell(client, "The boat is Marzipan", "The boat is Marzipan")
    assert "same text is in 1 more" in client.erase([next(client.memories()).id]).warnings[0]


def test_a_preview_counts_all_and_can_list_all(service, client, space):
    client.add([{"text": f"Crate {number} holds plums"} for number in range(12)])
    preview = ("erase", "--containing", "plums", "--space", space)
    assert "and 2 more; --list-all" in service.cli(*preview).stdout
    assert service.cli(*preview, "--list-all").stdout.count("Crate") == 12


@pytest.mark.parametrize("chosen", [{"containing": "Zahnärztin"}, {"everything": True}])
def test_a_refused_spool_file_is_erased_only_from_its_own_space(service, client, space, chosen):
    files = {name: service.home.spool / f"{name}.refused" for name in (space, f"{space}-bob")}
    for name, path in files.items():
        path.write_text(json.dumps({"space": name, "for": space, "text": "Morgen zur\nZahnärztin"})[:-1])

    assert client.erase(**chosen).spooled == 1
    client.erase(**chosen, confirm=True)

    assert [path.exists() for path in files.values()] == [False, True]
    files[f"{space}-bob"].unlink()


def test_erasing_evidence_revises_what_rested_on_it(client):
    tell(client, ("2026-01-01", "I live in Lisbon."), session="january")
    tell(client, ("2026-02-01", "My home is in Lisbon."), ("2026-06-01", "I moved to Porto."))
    lisbon = fact_with(client, "Lisbon")

    client.erase([fact_with(client, "Porto").id], confirm=True)
    client.erase(session="january", confirm=True)

    [fact] = client.facts(status="all")
    assert (fact.id, fact.status, fact.standing, fact.valid_to) == (lisbon.id, "active", "provisional", None)
    assert [evidence.quote for evidence in client.why(fact.id).beliefs[0].evidence] == ["My home is in Lisbon."]


def test_erasing_reaches_a_fact_that_a_merge_withdrew(client, cypher, space):
    tell(client, "Robert lives in Quimper.", "Bob lives in Quimper.")
    client.merge_entity("Bob", into="Robert")
    client.erase(containing="Quimper", confirm=True)
    assert "quimper" not in everything_in(cypher, space)


def test_b14_erasing_one_space_leaves_the_other_unchanged(service, cypher, space):
    doomed, kept = service.client(space), service.client(f"{space}-kept")
    for client in (doomed, kept):
        client.add([{"id": "1", "text": "Mara works at Tidewell."}, {"id": "2", "text": "I live in Porto."}], wait=True)
    kept.reflect("reinforce")  # which flushes the ledger
    before = everything_in(cypher, kept.space), kept.recall("Where does Mara work?", record=False)

    assert doomed.erase(everything=True, confirm=True).memories == 2

    assert (everything_in(cypher, kept.space), kept.recall("Where does Mara work?", record=False)) == before
    left = cypher("MATCH (n {space: $space}) RETURN DISTINCT labels(n)[0] AS label ORDER BY label", space=space)
    assert [row["label"] for row in left] == ["Receipt", "Space", "Tombstone"]


def test_erased_items_lose_their_vectors(own_service):
    client = own_service.client()
    tell(client, "My boat is called Marzipan.", "The kiln is hot")
    client.erase(containing="marzipan", confirm=True)
    [kiln] = client.memories()
    own_service.stop()

    store = EmbeddedQdrant(own_service.home.vectors)
    matches = store.search([store.open().probe], Scope("default"), 10)[0]
    store.close()

    assert [match.item for match in matches] == [kiln.id]
