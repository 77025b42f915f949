"""A message on its way in."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.service import said, sources

from whyso import InvalidInputError
from whyso.model.text import MAX_TEXT_CHARS
from whyso.rules import tiers


def test_a_message_comes_back_as_it_was_sent(client):
    message = {"id": "a", "source": "app", "session": "s", "seq": 4, "role": "assistant", "speaker": "Wren"}
    client.add(
        [message | {"text": " Two\nlines ", "at": "2022-03-10T23:30", "tz": "Asia/Tokyo", "metadata": {"k": [1]}}]
    )

    [memory] = client.memories()

    assert (memory.source_id, memory.source, memory.session, memory.seq) == ("a", "app", "s", 4)
    assert (memory.role, memory.speaker, memory.text, memory.metadata) == (
        "assistant",
        "Wren",
        " Two\nlines ",
        {"k": [1]},
    )
    assert memory.at.isoformat() == "2022-03-10T23:30:00+09:00"


def test_a_date_from_before_standard_time_is_stored(client):
    client.add([{"text": "An old letter", "at": "1850-01-01T12:00", "tz": "Europe/Lisbon"}])
    assert [memory.at.year for memory in client.memories()] == [1850]


def test_a_retry_adds_nothing_and_another_text_overwrites_nothing(client):
    first = client.add(said("The kiln is gas fired"))
    again = client.add(said("The kiln is gas fired"))
    changed = client.add(said("The kiln is electric"))

    assert (first.added, again.added, again.skipped, again.conflicts) == (1, 0, 1, [])
    assert changed.conflicts == first.ids
    assert [memory.text for memory in client.memories()] == ["The kiln is gas fired"]


def test_concurrent_writers_neither_double_nor_lose_a_message(service, space, client):
    def write(writer):
        with service.client(space) as own:
            own.add([*said("shared one", "shared two"), {"text": f"from writer {writer}"}])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))

    assert sorted(memory.seq for memory in client.memories()) == list(range(10))


def test_the_chain_follows_seq_whatever_the_order_of_arrival(client, cypher, space):
    for seq in (3, 0, 4, 1, 2):
        client.add([{"id": str(seq), "seq": seq, "session": "s", "text": f"step {seq}"}], wait=True)

    chain = cypher("MATCH (a {space: $space})-[:NEXT]->(b) RETURN a.seq AS a, b.seq AS b ORDER BY a", space=space)

    assert [(link["a"], link["b"]) for link in chain] == [(0, 1), (1, 2), (2, 3), (3, 4)]


def test_a_name_is_one_entity_wherever_it_stands(client, cypher, space):
    client.add(said("I met Odile at QRV.", "Odile sings.", "Singing is fun."), wait=True)

    rows = cypher(
        "MATCH (m {space: $space})-[:MENTIONS]->(e:Entity) RETURN e.name AS name, count(m) AS n ORDER BY name",
        space=space,
    )

    assert rows == [{"name": "Odile", "n": 2}, {"name": "QRV", "n": 1}]


def test_each_signal_makes_its_tier_at_its_weight(client, cypher, space):
    client.add(
        [
            {"id": "hives", "session": "a", "at": "2026-01-01T10:00", "text": "The beehives stand by the orchard wall"},
            {"id": "tax", "session": "a", "at": "2026-01-01T10:01", "text": "File the tax return"},
            {"id": "thanks", "session": "a", "at": "2026-01-01T10:02", "text": "ok, thanks"},
            {"id": "train", "session": "b", "at": "2026-01-01T10:20", "text": "The night train was late"},
            {"id": "again", "session": "c", "at": "2026-05-01T10:00", "text": "Bees left the beehives in the orchard"},
        ],
        wait=True,
    )

    rows = cypher(
        "MATCH (a {space: $space})-[r:RELATED {state: 'active'}]->(b) RETURN a.source_id AS a, b.source_id AS b, "
        "r.tier AS tier, r.weight AS weight",
        space=space,
    )

    edges = {(row["tier"], *sorted((row["a"], row["b"]))): row["weight"] for row in rows}
    assert 0.6 <= edges.pop(("vector", "again", "hives")) < 1
    assert edges == {
        ("shared_source", "hives", "tax"): 0.55,
        ("temporal", "tax", "train"): 0.35,
        ("lexical", "again", "hives"): 0.45,
    }


def test_repetition_makes_no_hub(client, cypher, space):
    client.add([{"session": str(n), "text": "check the printer queue"} for n in range(60)], wait=True)

    [row] = cypher(
        "MATCH (m:Memory {space: $space})-[r:RELATED]-() WITH m, r.tier AS tier, count(r) AS n RETURN max(n) AS most",
        space=space,
    )

    assert row["most"] == tiers.MOST_EDGES_PER_TIER


def test_c6_awkward_text_is_stored_and_searchable(service, client, space):
    body = (
        f'{{"space": "{space}", "wait": true, "messages": [{{"id": "half", "text": "walrus \\ud83d cut"}},'
        '{"id": "nul", "text": "narwhal\\u0000tusk"}, {"id": "token", "text": "manatee <|endoftext|> here"},'
        '{"id": "syntax", "text": "NORD is written in C++"}]}'
    )
    reply = service.http().post("/v1/memories", content=body, headers={"Content-Type": "application/json"})
    assert reply.json()["added"] == 4

    queries = {
        "walrus \ud83d": "half",
        "tusk\0": "nul",
        "manatee <|endoftext|>": "token",
        "NORD C++ AND (a:b)": "syntax",
        'NORD "\\ ~ * ? ^ [ { / -': "syntax",
        " ".join(f"word{n}" for n in range(2000)) + " narwhal tusk": "nul",
    }
    for query, expected in queries.items():
        result = client.recall(query)
        assert (sources(result.hits)[0], result.degraded) == (expected, [])


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"text": " \n"}, "text: is empty"),
        ({"text": "x" * (MAX_TEXT_CHARS + 1)}, "the limit is 500,000"),
        ({"text": "a", "at": "2026-13-45"}, "at: '2026-13-45' is not a date"),
        ({"text": "a", "tz": "Mars/Base"}, "not a time zone"),
        ({"text": "a", "role": "system"}, "role: Input should be 'user' or 'assistant'"),
        ({"text": "a", "sesion": "s"}, "sesion: Extra inputs"),
        ({"text": "a", "metadata": {"k": "x" * 20_000}}, "metadata: is longer than"),
    ],
)
def test_a_bad_message_is_named_and_its_request_stores_nothing(service, client, space, message, cause):
    reply = service.http().post("/v1/memories", json={"space": space, "messages": [{"text": "fine"}, message]})

    assert reply.status_code == 422
    assert reply.json()["error"]["message"].startswith("messages.1.")
    assert cause in reply.json()["error"]["message"]
    with pytest.raises(InvalidInputError, match=cause):
        client.add([{"text": "fine"}, message])
    assert list(client.memories()) == []
