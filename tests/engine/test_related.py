"""Edge tiers, the slots of Related Memory, the ledger and reinforcement."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from support.graph import apart, edges, plant, weights
from support.service import fact_with, said, tell

KILN, ASKED = "The kiln thermocouple gave odd readings again", "What about the kiln thermocouple?"
OTHERS = [
    "Bought plums at the market",
    "Odile phoned about choir rehearsal",
    "Fixed a puncture on the tandem",
    "Read a biography of Hypatia",
    "Painted the hallway ochre",
    "Swam across the reservoir",
    "Renewed the library card",
    "Planted garlic along the fence",
    "Watched a documentary on eels",
    "Mended the tweed jacket",
    "Baked cardamom buns",
]


@pytest.fixture(scope="module", autouse=True)
def only_the_edges_bring_things(service):
    service.configure(noticer=False)


@pytest.fixture
def star(client, cypher, space):
    """The kiln's memory, joined to the first of the others at these weights."""

    def make(*given):
        client.add(apart(KILN, *OTHERS[: len(given)]), wait=True)
        plant(cypher, space, KILN, dict(zip(OTHERS, given, strict=False)))

    return make


def test_the_idle_question_before_a_fact_gets_no_line_beside_it(client, cypher, space):
    question = "The orchestra has kept me swamped all month. Anything exciting at your end?"
    talk = [{"text": question, "speaker": "Bo"}, {"text": "I live in Porto.", "speaker": "Ana"}]
    client.add([m | {"session": "talk", "at": f"2026-01-01T10:0{n}"} for n, m in enumerate(talk)], wait=True)
    assert ("Ana lives in Porto", question, "provenance") in edges(cypher, space)

    context = client.recall("Where does Ana live?").context

    assert ("Porto" in context, "orchestra" in context) == (True, False)


def test_each_tier_is_born_from_its_own_signal(client, cypher, space):
    question, answer = "Where do you live these days?", "I live in Porto. I have two cats."
    talk = [{"text": question, "role": "assistant"}, {"text": answer}]
    client.add([m | {"session": "talk", "at": f"2026-01-01T10:0{n}"} for n, m in enumerate(talk)], wait=True)
    [kiln] = client.add([{"id": "7", "text": KILN, "session": "a", "at": "2026-01-01T10:10"}], wait=True).ids
    later = [
        {"text": "Order a spare", "session": "b", "metadata": {"reply_to": 7}},
        {"text": f"See [{kiln[:8]}] before firing", "session": "c"},
        {"text": "A summary of the week", "session": "d", "metadata": {"derived_from": [kiln]}},
        {"text": "The kiln thermocouple gave steady readings", "session": "e"},
        {"text": "Cites nothing: m_000000", "session": "f", "metadata": {"reply_to": "unknown"}},
    ]
    client.add([m | {"at": f"2026-02-0{n + 1}"} for n, m in enumerate(later)], wait=True)

    found = {key: edge["weight"] for key, edge in edges(cypher, space).items()}

    assert found[answer, question, "shared_source"] == 0.55
    siblings = {"User has two cats", "User lives in Porto"}
    assert [w for (*ends, tier), w in found.items() if (set(ends), tier) == (siblings, "shared_source")] == [0.55]
    assert found["User lives in Porto", question, "provenance"] == 0.7
    assert found["A summary of the week", KILN, "provenance"] == 0.7
    assert found[KILN, answer, "temporal"] == 0.35
    assert found[later[3]["text"], KILN, "lexical"] == 0.45
    assert 0.6 < found[later[3]["text"], KILN, "vector"] < 1
    assert {key[:2] for key in found if key[2] == "explicit_reference"} == {(m["text"], KILN) for m in later[:2]}
    assert "Order a spare" in client.recall(ASKED).context


def test_a_reference_never_reaches_into_another_space(service, client, cypher, space):
    [secret] = service.client(f"{space}-other").add(said(KILN), wait=True).ids
    client.add([{"text": f"About {secret}", "metadata": {"reply_to": "0", "derived_from": secret}}], wait=True)
    assert edges(cypher, space) == {}


def test_a_hub_neither_floods_related_memory_nor_widens_the_hop(client, cypher, space):
    client.add([{"text": f"I told Mara about chore {n}", "session": str(n)} for n in range(150)], wait=True)
    client.add(apart("I showed Mara the kiln thermocouple"), wait=True)

    recalled = client.recall(ASKED)

    [degree] = cypher("MATCH (m:Memory {space: $s}) RETURN max(COUNT { (m)-[:RELATED]-() }) AS most", s=space)
    [met] = client.audit("ledger").audits[0].rows
    assert client.entity("Mara").mentions == 151
    assert degree["most"] <= 24
    assert len(recalled.related) <= 8
    assert 0 < sum(count for count in met.values() if isinstance(count, int)) <= 16 * 16


def test_a_coincidence_gets_no_slot_until_use_has_worn_it_in(client, cypher, space, star):
    star(0.35, 0.7)
    cypher("MATCH ()-[edge:RELATED {space: $space}]->() SET edge.tier = 'temporal'", space=space)
    assert [item.text for item in client.recall(ASKED).related] == [OTHERS[1]]


def test_slots_go_by_weight_then_by_exploration_and_every_edge_met_has_one_outcome(star, client, cypher, space):
    star(0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.4, 0.38, 0.36, 0.2, 0.99)
    client.forget(next(memory.id for memory in client.memories() if memory.text == OTHERS[10]))

    related = client.recall(ASKED, session="one").related
    client.reflect("reinforce")

    assert [item.text for item in related if not item.via.exploring] == OTHERS[:6]
    explored = [item.text for item in related[6:]]
    [passed_over] = set(OTHERS[6:9]) - set(explored)
    stored = {target: edge for (_, target, _), edge in edges(cypher, space).items()}
    assert {text: {k: v for k, v in edge.items() if k.startswith("times_")} for text, edge in stored.items()} == {
        **{text: {"times_shown": 1} for text in OTHERS[:6] + explored},
        passed_over: {"times_not_selected": 1},
        OTHERS[9]: {"times_below_floor": 1},
        OTHERS[10]: {"times_target_inactive": 1},
    }
    raised = {text for text, edge in stored.items() if edge["weight"] > edge["birth_weight"]}
    assert raised == {text for text, edge in stored.items() if "last_shown_at" in edge} == {i.text for i in related}
    assert stored[OTHERS[5]]["weight"] == pytest.approx(0.7 + 0.12 * 0.3)


def test_what_did_not_fit_or_was_not_recorded_is_not_reinforced(star, client, cypher, space):
    star(0.5)

    assert client.recall(ASKED, record=False).related
    assert not client.recall(ASKED, budget=85).related

    assert client.reflect("reinforce").jobs[0].outcome == "nothing_to_do"
    [edge] = edges(cypher, space).values()
    assert (edge["weight"], edge["times_over_budget"], edge.get("times_shown")) == (0.5, 1, None)


def test_twenty_conversations_at_once_count_twenty_times_and_one_counts_once(star, service, client, cypher, space):
    star(0.4)

    def converse(number):
        with service.client(space) as own:
            for _ in range(2):
                own.recall(ASKED, session=f"conversation {number}")
                own.reflect("reinforce")

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(converse, range(20)))

    assert weights(cypher, space) == {OTHERS[0]: pytest.approx(1 - 0.6 * 0.88**20)}
    assert client.reflect("reinforce").jobs[0].outcome == "nothing_to_do"


@pytest.mark.parametrize("reinforced_first", [True, False])
def test_unhelpful_feedback_lowers_the_edge_that_brought_the_item(star, client, cypher, space, reinforced_first):
    star(0.5, 0.5)
    plums = next(item for item in client.recall(ASKED).related if item.text == OTHERS[0])
    if reinforced_first:
        client.reflect("reinforce")

    client.feedback(plums.id, helpful=False)
    client.reflect("reinforce")

    assert weights(cypher, space) == pytest.approx({OTHERS[0]: 0.42 if reinforced_first else 0.375, OTHERS[1]: 0.56})


def test_erasing_takes_the_ledger_entries_too(star, client, cypher, space):
    star(0.5)
    client.recall(ASKED)
    client.erase(containing="plums", confirm=True)
    client.reflect()
    assert cypher("MATCH (entry:LedgerEntry {space: $space}) RETURN entry", space=space) == []


def test_asking_an_unknown_space_does_not_make_it(client, cypher, space):
    client.recall(ASKED)
    client.reflect("reinforce")
    assert cypher("MATCH (n {space: $space}) WHERE NOT n:Receipt RETURN n", space=space) == []


OLD = (
    "2026-03-01",
    "Could you help me plan? I was told that the grant report deadline for the harbour trust is 3 April",
)
NEW = ("2026-03-20", "Phew, it seems that the report deadline got pushed to 17 April")


@pytest.mark.parametrize("order", [(OLD, NEW), (NEW, OLD)])
def test_recalling_the_old_brings_the_new_where_no_fact_was_drawn(client, cypher, space, order):
    tell(client, *order)
    tell(client, ("2026-03-25", "It seems that the report deadline is 9 May"), speaker="Someone else")
    question = "What was I told about the harbour trust's grant?"
    assert list(client.facts()) == []
    before = datetime.now(UTC)
    assert "17 April" not in client.recall(question).context.partition("Related Memory")[0]

    assert client.reflect("update_links").jobs[0].counts == {"update_links": 1}

    recalled = client.recall(question)
    assert list(edges(cypher, space, "update")) == [(NEW[1], OLD[1], "update")]
    assert (recalled.related[0].text, recalled.related[0].via.reason) == (NEW[1], "a later update")
    assert f"may be outdated by {recalled.related[0].id[:8]}" in recalled.context
    assert "outdated" not in client.recall(question, as_of="2026-03-10").context
    assert "outdated" not in client.recall(question, known_at=before).context
    if order[0] == OLD:
        client.forget(recalled.related[0].id)
    for _ in range(3 * (order[0] == NEW)):
        client.recall(question)
        client.feedback(recalled.related[0].id, helpful=False)
    assert "outdated" not in client.recall(question).context


def test_a_superseded_fact_links_its_messages_and_a_contest_does_not(client, cypher, space):
    tell(client, ("2026-01-01", "I live in Lisbon"), ("2026-02-01", "I moved to Porto"))
    tell(client, ("2026-01-01", "My birthday party is on 5 April"), ("2026-01-02", "My birthday is 5 April"))
    tell(client, ("2026-02-01", "My birthday is 4 May"))

    client.reflect("update_links")

    assert fact_with(client, "4 May").status == "contested"
    assert list(edges(cypher, space, "update")) == [("I moved to Porto", "I live in Lisbon", "update")]
