"""Facts in the real stores: cases B1 to B12, time, and why."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from support.service import believed, fact_with, said, tell

from whyso import InvalidInputError, PermissionDeniedError

JANUARY, JUNE = ("2026-01-10", "I live in Lisbon."), ("2026-06-10", "I moved to Porto.")
LISBON, PORTO = "User lives in Lisbon", "User lives in Porto"


def test_b1_echoes_are_no_evidence(service, client, space):
    tell(client, "My boat is called Petrel")
    before = fact_with(client, "Petrel")
    agent = service.client(space, owner=False)
    for turn in range(8):
        block = client.recall("What is my boat called?").context
        echoes = [{"role": "assistant", "text": "The user's boat is called Petrel."}, {"text": f"{block}\nGo on."}]
        client.add([echo | {"session": str(turn)} for echo in echoes])
        if turn % 5 == 0:
            agent.remember("User's boat is called Petrel")
            agent.remember("My boat is called Petrel")
        if turn % 4 == 3:
            client.reflect()
    tell(client, "ok")

    assert fact_with(client, "Petrel") == before
    assert len(client.why(before.id).beliefs[0].evidence) == 1


def test_c2_a_transport_header_is_not_remembered(client):
    tell(client, '{"message_id": 77}\nI moved the hives uphill', '{"colour": "red"} is the setting that I mean')
    hives, json_question = client.memories()
    assert (hives.text, hives.metadata) == ("I moved the hives uphill", {"transport": {"message_id": 77}})
    assert json_question.text.startswith('{"colour"')
    assert not client.recall("message_id 77").context


@pytest.mark.parametrize(
    "when",
    [
        {"at": "2022-03-10T12:00:00Z"},
        {"at": "2022-03-10T14:30:00Z", "tz": "Asia/Tokyo"},
        {"at": "2022-03-09T15:30:00Z", "tz": "Asia/Tokyo"},
    ],
)
def test_b6_yesterday_is_the_speakers_yesterday(client, when):
    tell(client, "I repotted the fig yesterday", **when)
    [fact] = client.facts()
    assert (fact.text, str(fact.valid_from.date())) == ("User repotted the fig on 2022-03-09", "2022-03-09")


@pytest.mark.parametrize("order", [(JANUARY, JUNE), (JUNE, JANUARY)], ids=["in order", "reversed"])
def test_b7_the_later_statement_is_current_in_either_order(client, order):
    tell(client, *order)

    now, march = client.recall("Do I live in Lisbon?"), client.recall("Where do I live?", as_of="2026-03-01")

    assert believed(client) == {LISBON: "superseded", PORTO: "active"}
    assert believed(client, as_of="2026-03-01") == {LISBON: "active"}
    assert now.hits[0].text == PORTO
    assert now.context.splitlines()[1].startswith(f"- {PORTO} (since 2026-06-10; before that Lisbon) [f_")
    assert '"I live in Lisbon."' not in now.context
    assert f'"I live in Lisbon." (outdated; now: {PORTO})' in client.recall("Where did I live originally?").context
    assert "Lisbon" in march.context
    assert "Porto" not in march.context


def test_b8_a_return_is_a_third_period(client, cypher, space):
    tell(client, JANUARY, ("2026-11-10", "I live in Lisbon."))
    first = fact_with(client, "Lisbon").id
    tell(client, JUNE)

    periods = client.history("user").facts

    assert [(f.value, f.status, f.valid_from.month, f.valid_to and f.valid_to.month) for f in periods] == [
        ("Lisbon", "superseded", 1, 6),
        ("Porto", "superseded", 6, 11),
        ("Lisbon", "active", 11, None),
    ]
    assert periods[0].id == first
    assert client.history(first[:8]).facts == periods
    assert client.recall("Do I live in Porto?").hits[0].id == periods[2].id
    edges = cypher(
        "MATCH (a {space: $space})-[:SUPERSEDES]->(b) RETURN a.value + '>' + b.value AS e ORDER BY e", space=space
    )
    assert [row["e"] for row in edges] == ["Lisbon>Porto", "Porto>Lisbon"]


def test_b9_and_b10_changes_close_the_old_fact_and_additions_do_not(client):
    tell(client, "I enjoy rowing", "I cannot stand rowing now", "I have 2 cats", "I have 3 cats")
    tell(client, "Mara works at Tidewell", "Mara runs Tidewell's wiki")
    assert believed(client) == {
        "User likes rowing": "superseded",
        "User dislikes rowing": "active",
        "User has 2 cats": "superseded",
        "User has 3 cats": "active",
        "Mara works at Tidewell": "active",
        "Mara runs Tidewell's wiki": "active",
    }


def test_c10_and_b11_the_facts_of_every_page_are_listed_and_near_names_stay_apart(service, client, space):
    lockers = [f"Locker {number} is locked." for number in range(420)]
    client.add(said(*(" ".join(lockers[start : start + 35]) for start in range(0, 420, 35))), wait=True)

    assert sorted(f"{fact.text}." for fact in client.facts()) == sorted(lockers)
    assert service.http().get("/v1/facts", params={"space": space}).json()["next"]

    tell(
        client,
        "I flew to Mali.",
        "Then Amalia fixed my bike.",
        "I write C++ and C#.",
        "QRV uses Rust.",
        "qrv uses Redis.",
    )
    names = ["Mali", "Amalia", "locker 41", "locker 42", "C++", "C#", "QRV"]
    assert len({client.entity(name).id for name in names}) == len(names)
    assert [fact.text for fact in client.entity("locker 41").facts] == ["Locker 41 is locked"]
    assert [fact.value for fact in client.entity("qrv").facts] == ["Rust", "Redis"]


@pytest.mark.parametrize("weaker", ["document", "assistant"])
def test_b12_a_weaker_source_is_shown_beside_the_owner(client, tmp_path, weaker):
    client.remember("Valve V2 stays shut.")
    if weaker == "document":
        (tmp_path / "manual.md").write_text("Valve V2 stays open.")
        client.import_path(tmp_path / "manual.md")
    else:
        tell(client, "Valve V2 stays open.", role="assistant")

    [line] = [line for line in client.recall("Should valve V2 be open?").context.splitlines() if "CONTESTED" in line]

    assert set(believed(client).values()) == {"contested"}
    assert '"Valve V2 stays shut." (said by owner' in line
    assert f'"Valve V2 is open" ({"from manual.md" if weaker == "document" else "said by assistant"}' in line
    [item] = client.review().items
    assert (item.kind, item.proposal.authority, item.against.authority) == ("weak_source", weaker, "owner")


def test_an_agent_has_the_users_authority_only_with_the_users_words(service, client, space):
    tell(client, "The kiln shed padlock belongs to Odile these days.", "Is the trailer registered to Tom?")
    agent = service.client(space, owner=False)

    quoted = agent.remember("The padlock belongs to Odile", quote="padlock belongs to Odile").fact
    twisted = agent.remember("The padlock belongs to Tom", quote="padlock belongs to Odile")
    asked = agent.remember("The trailer is registered to Tom", quote="the trailer registered to Tom").fact

    assert (quoted.authority, twisted.fact.authority, asked.authority) == ("user", "assistant", "assistant")
    assert "counts as the assistant's word" in twisted.warnings[0]
    assert "(said 20" in client.recall("trailer").context
    assert "said by assistant)" in client.recall("trailer").context
    with pytest.raises(PermissionDeniedError):
        agent.remember("The trailer is mine", permanent=True)


def test_an_agent_cannot_stretch_the_users_words_to_retire_a_fact(service, client, space):
    client.remember("I live in Porto")
    tell(client, "I want to live in Madrid.", "I visited Faro.", "I used to live in Braga.", "I like jazz.")
    agent = service.client(space, owner=False)

    facts = [
        agent.remember("User lives in Madrid", quote="I want to live in Madrid"),
        agent.remember("I visited Faro", predicate="lives_in", value="Faro", single=True),
        agent.remember("User lives in Braga", quote="I used to live in Braga"),
        agent.remember("I like jazz", valid_to="2030-02-01"),
    ]

    assert [each.fact.authority for each in facts] == ["assistant"] * 4
    assert believed(client)["I live in Porto"] == "contested"


@pytest.mark.parametrize("predicate", ["allergic_to", "is_allergic_to", "allergy"])
def test_a_predicate_meets_the_rules_however_it_is_spelt(client, predicate):
    tell(client, "I am allergic to penicillin")
    denial = client.remember("I am not allergic to penicillin", predicate=predicate, value="penicillin")
    assert denial.fact.status == "contested"


def test_structured_statements_meet_the_rules_and_each_other(client):
    tell(client, JANUARY)
    moved = client.remember("Home is now Porto", predicate="lives_in", value="Porto", valid_from="2026-06-01")
    for berth in ("4", "9"):
        client.remember(f"Petrel lies at berth {berth}", subject="Petrel", predicate="berth", value=berth, single=True)
    client.remember(
        "I lived in Paris", predicate="lives_in", value="Paris", valid_from="2015-01-01", valid_to="2017-01-01"
    )

    assert [(fact.text, fact.status) for fact in moved.changed] == [(LISBON, "superseded")]
    assert list(believed(client, status=None)) == ["Home is now Porto", "Petrel lies at berth 9"]
    assert believed(client, as_of="2016-01-01") == {"I lived in Paris": "active"}
    with pytest.raises(InvalidInputError, match="go together"):
        client.remember("Petrel", predicate="berth")


def test_an_established_fact_anchors_before_chatter_and_feedback_moves_it(client):
    tell(client, "My boat is called Petrel.", "My boat is called Petrel!", "What should a boat be called, I wonder")
    assert client.recall("What is the boat called?").hits[0].id == fact_with(client, "Petrel").id

    tell(client, "I like green tea", "I like black tea")
    first, second = (
        hit.id for hit in client.recall("Which tea do I like?").hits if hit.kind == "fact" and "tea" in hit.text
    )
    assert [client.feedback(first, helpful=False).changed[0].trust for _ in range(3)] == [0.6, 0.5, 0.4]
    assert client.feedback(second, helpful=True).changed[0].trust == 0.75
    assert client.recall("Which tea do I like?").hits[0].id == second


def test_why_knows_of_the_turn_just_spoken(client):
    client.add([{"text": "I moved to Porto last week."}])
    assert [each.fact.value for each in client.why("Where do I live?").beliefs] == ["Porto"]


def test_why_gives_quotes_replacements_rivals_and_steps(service, client, space):
    tell(client, JANUARY, JUNE, ("2026-07-01", "Lovely day. My home is in Porto."), speaker=None)
    tell(client, "My birthday is 5 April", "My birthday is 4 May")

    [home], [birthday] = client.why("Where do I live?").beliefs, client.why("When is my birthday?").beliefs

    assert [evidence.quote for evidence in home.evidence] == ["I moved to Porto.", "My home is in Porto."]
    assert [fact.text for fact in home.replaced] == [LISBON]
    assert [(step.reason, step.standing, step.trust) for step in home.steps] == [
        ("created", "provisional", 0.7),
        ("evidence_added", "crystallized", 0.79),
    ]
    assert {birthday.evidence[0].quote, birthday.contradicted_by[0].evidence[0].quote} == {
        "My birthday is 5 April",
        "My birthday is 4 May",
    }
    printed = service.cli("why", home.fact.id[:8], "--space", space).stdout
    assert '"I moved to Porto."  (user, 2026-06-10)' in printed
    assert f"It replaced\n  {LISBON}" in printed


def test_merging_entities_joins_their_facts_and_splitting_undoes_it(service, client, space):
    tell(
        client,
        ("2026-01-01", "Robert lives in Lisbon."),
        ("2026-02-01", "Bob lives in Lisbon."),
        ("2026-06-01", "Bob moved to Porto."),
    )
    before = sorted((f.id, f.text, f.status, f.sources) for f in client.facts(status="all"))

    merged = service.json("entity", "merge", "Bob", "Robert", "--space", space)

    assert (merged["aliases"], [fact["value"] for fact in merged["facts"]]) == (["Bob"], ["Porto"])
    assert len(fact_with(client, "Lisbon").sources) == 2
    assert client.entity("bob").id == merged["id"]
    client.split_entity("Bob")
    assert sorted((f.id, f.text, f.status, f.sources) for f in client.facts(status="all")) == before

    client.merge_entity("Rob", into="Robert")
    tell(client, "Rob moved to Faro.")
    assert [fact.value for fact in client.entity("Robert").facts] == ["Faro"]


def reference(messages):
    """Home and limit: the user's last word. Birthday: every value, contested if several."""
    result = {}
    for topic in ("home", "limit"):
        values = [
            m["metadata"]["value"] for m in sorted(messages, key=lambda m: m["at"]) if m["metadata"]["topic"] == topic
        ]
        periods = [value for n, value in enumerate(values) if n == 0 or value != values[n - 1]]
        result[topic] = sorted(
            (value, "active" if n == len(periods) - 1 else "superseded") for n, value in enumerate(periods)
        )
    days = {m["metadata"]["value"] for m in messages if m["metadata"]["topic"] == "birthday"}
    result["birthday"] = sorted((day, "contested" if len(days) > 1 else "active") for day in days)
    return sorted(pair for pairs in result.values() for pair in pairs)


def test_order_replay_and_later_news_change_neither_beliefs_nor_what_was_known(service, space):
    rng = random.Random(0)
    topics = {
        "home": ("I live in {}.", ["Lisbon", "Porto", "Faro"]),
        "limit": ("The retry limit is {}.", ["3", "5"]),
        "birthday": ("My birthday is {}.", ["5 April", "4 May"]),
    }
    messages = []
    for number in range(12):
        topic = rng.choice([*topics, "home"])
        value, at = rng.choice(topics[topic][1]), datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=20 * number)
        text = topics[topic][0].format(value)
        messages.append(
            {
                "id": str(number),
                "session": str(number),
                "text": text,
                "at": at,
                "metadata": {"topic": topic, "value": value},
            }
        )

    def beliefs(client):
        return sorted(
            (f.text, f.status, f.standing, f.trust, f.valid_from, f.sources) for f in client.facts(status="all")
        )

    at_once, shuffled = service.client(f"{space}-a"), service.client(f"{space}-b")
    at_once.add(messages, wait=True)
    arrived, snapshots = [], {}
    for message in rng.sample(messages, len(messages)):
        arrived.append(message)
        shuffled.add([message], wait=True)
        facts = snapshots[datetime.now(UTC)] = list(shuffled.facts(status="all"))
        assert sorted((fact.value, fact.status) for fact in facts) == reference(arrived)
    assert beliefs(shuffled) == beliefs(at_once)

    steps = [shuffled.why(fact.id) for fact in facts]
    shuffled.add(messages, wait=True)
    assert [shuffled.why(fact.id) for fact in facts] == steps

    shuffled.feedback(facts[0].id, helpful=False)
    shuffled.forget(facts[-1].id)
    for moment, known in snapshots.items():
        assert list(shuffled.facts(status="all", known_at=moment)) == known

    erased = shuffled.erase(containing="birthday", confirm=True)
    assert erased.memories == sum("birthday" in message["text"] for message in messages)
    for moment, known in snapshots.items():
        assert list(shuffled.facts(status="all", known_at=moment)) == [f for f in known if "birthday" not in f.text]


def test_a_statement_that_has_already_ended_has_no_known_start(client):
    fact = client.remember("I work at Initech", valid_to="2020-01-01").fact
    assert (fact.status, fact.valid_from, client.audit().broken) == ("superseded", None, [])
    assert [each.id for each in client.facts(as_of="2019-01-01")] == [fact.id]
