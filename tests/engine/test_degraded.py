"""When a lane or the embedder fails, changes or loses its index."""

import shutil

import pytest
from support.loopback import LoopbackServer
from support.service import eventually, said, sources

from whyso.ingest import indexing

MESSAGES = said("My greyhound hates fireworks", "The kiln needs a new thermocouple", "备用钥匙在车库里")
BY_MEANING = "Is the dog afraid of loud bangs?"


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(indexing, "_PATIENCE_SECONDS", 1)


def found_by_meaning(client, query=BY_MEANING):
    result = client.recall(query)
    return result.degraded == [] and result.hits and result.hits[0].signals.get("dense") and result.hits[0].sources


def test_c5_keywords_answer_while_vectors_are_off(own_service, endpoint):
    endpoint.fails_on = lambda text: True
    own_service.configure(**endpoint.settings)
    client = own_service.client()

    added = client.add(MESSAGES, wait=True)

    assert (added.added, added.pending) == (3, 3)
    assert "HTTP 500" in added.warnings[0]
    for query, text in (("钥匙", "车库"), ("What does the kiln need?", "thermocouple")):
        result = client.recall(query)
        assert text in result.context
        assert result.degraded == ["dense_failed"]
    assert "HTTP 500" in own_service.cli("doctor", fails=True).stdout

    endpoint.fails_on = lambda text: False
    eventually(lambda: client.add(MESSAGES, wait=True).pending == 0)
    assert found_by_meaning(client) == ["0"]


def test_c9_one_failing_message_holds_up_no_other_and_survives_a_restart(own_service, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "stray-key")
    endpoint.fails_on = lambda text: "thermocouple" in text
    own_service.configure(**endpoint.settings)
    client = own_service.client()

    client.add(MESSAGES)

    eventually(lambda: client.status().pending == 1 and client.status().problems)
    assert found_by_meaning(client) == ["0"]
    own_service.stop()
    endpoint.fails_on = lambda text: False
    eventually(lambda: client.status().pending == 0)
    assert found_by_meaning(client, "pottery oven repair") == ["1"]
    assert client.status().problems == []
    assert "Bearer stray-key" not in endpoint.keys


def test_a_failing_message_neither_holds_up_another_space_nor_is_named_to_it(own_service, endpoint):
    endpoint.fails_on = lambda text: "thermocouple" in text
    own_service.configure(**endpoint.settings)
    failing = own_service.client("failing")

    for number in range(3):  # each pair is most likely taken in one round
        failing.add(said(f"Kiln {number} needs a new thermocouple"))
        added = (other := own_service.client(f"other {number}")).add(MESSAGES[:1], wait=True)
        assert (added.pending, added.warnings, found_by_meaning(other)) == (0, [], ["0"])


@pytest.mark.parametrize(
    ("model", "transform", "named"),
    [
        ("second-model", lambda vector: vector[:256], "second-model (256 dimensions)"),
        ("second-model", lambda vector: vector[::-1], "second-model (384 dimensions)"),
        ("first-model", lambda vector: vector[::-1], "another first-model"),
    ],
    ids=["another size", "the same size", "the same name"],
)
def test_c8_a_changed_embedder_is_named_and_drops_no_write(own_service, endpoint, model, transform, named):
    own_service.configure(**endpoint.settings)
    client = own_service.client()
    client.add(MESSAGES[1:], wait=True)
    own_service.configure(embedder_model=model)
    endpoint.transform = transform

    added = client.add(MESSAGES[:1], wait=True)

    assert (added.added, added.pending) == (1, 1)
    result = client.recall("fireworks")
    assert (sources(result.hits)[0], result.degraded) == ("0", ["embedder_changed"])
    for message in (added.warnings[0], result.warnings[0], own_service.cli("status").stderr):
        assert "from first-model (384 dimensions)" in message
        assert named in message
        assert "whyso reindex" in message

    assert own_service.json("reindex")["embedder"] == model
    assert found_by_meaning(client) == ["0"]
    assert client.status().pending == 0


def test_a_lost_or_damaged_vector_index_is_rebuilt_from_the_graph(own_service, caplog):
    def damage(folder):
        for path in folder.glob("shard/segments/*/*.json"):
            path.write_text("{")

    client = own_service.client()
    client.add(MESSAGES, wait=True)
    for harm in (shutil.rmtree, damage):
        own_service.stop()
        harm(own_service.home.vectors)
        eventually(lambda: client.status().pending == 0)
        assert found_by_meaning(client) == ["0"]
    assert "rebuilt from the graph" in caplog.text


def test_a_qdrant_server_that_refuses_is_named_and_nothing_is_lost(own_service):
    class Refusing(LoopbackServer):
        def answer(self, request):
            keys.add(request.headers.get("api-key"))
            request.reply(401, {"status": {"error": "no"}})

    keys = set()
    with Refusing() as qdrant:
        own_service.configure(qdrant_url=qdrant.url, qdrant_api_key="a-key")
        client = own_service.client()
        client.add(MESSAGES)
        result = client.recall("kiln")

    assert "thermocouple" in result.context
    assert "Qdrant server failed (HTTP 401)" in result.warnings[0]
    assert "qdrant_api_key" in result.warnings[0]
    assert keys == {"a-key"}
