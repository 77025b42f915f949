"""The signals that order what recall found, and the gate before the block."""

from datetime import UTC, datetime

from support.service import said, sources, tell

from whyso.model.recall import RecallRequest
from whyso.recall.lanes import _counts_of_common_terms
from whyso.recall.question import Question

DIARY = [
    {"id": "march", "at": "2024-03-12", "text": "Glazed six bowls and lost two in the firing"},
    {"id": "june", "at": "2024-06-20", "text": "Glazed the bowls"},
    {"id": "august", "at": "2024-08-02", "text": "Swam across the reservoir with Odile"},
]


def apart(messages):
    return [message | {"session": message["id"]} for message in messages]


def test_a_period_in_the_question_favours_what_was_said_then(client):
    client.add(apart(DIARY), wait=True)
    assert sources(client.recall("Which bowls were glazed?").hits)[0] == "june"
    assert sources(client.recall("Which bowls were glazed in March 2024?").hits)[0] == "march"
    assert sources(client.recall("Which bowls were glazed last month?", as_of="2024-04-10").hits)[0] == "march"


def test_a_question_about_a_day_finds_what_was_said_on_it(client):
    chatter = [{"id": str(n), "at": "2023-01-05", "text": f"What did I do with parcel {n}"} for n in range(40)]
    client.add(apart(chatter + DIARY), wait=True)
    assert "six bowls" not in client.recall("What did I do?").context
    assert "six bowls" in client.recall("What was I up to on 12 March 2024?").context
    assert client.recall("Who won the election in March 2024?").context == ""


def test_the_assistants_words_lead_only_when_they_are_asked_for(client):
    client.add([{"role": "assistant", "session": "a", "text": "Try a tenmoku glaze on the teapot"}], wait=True)
    tell(client, "The teapot could do with some glaze, and so could the jug and the tiles")

    def assistant_penalty(question):
        return next(hit for hit in client.recall(question).hits if hit.role == "assistant").signals.get("assistant", 0)

    assert client.recall("Which glaze for the teapot?").hits[0].role == "user"
    assert assistant_penalty("Which glaze for the teapot?") < 0
    assert assistant_penalty("Which glaze did you suggest for the teapot?") == 0


def test_a_surname_that_is_also_a_word_names_a_speaker_only_with_its_capital(client):
    tell(client, "The tea is in the left cupboard", speaker="Ana Green")
    asked = ("Where is the green tea?", "Where does Green keep the tea?", "where does ana keep the tea?")
    named = [any("named_speaker" in hit.signals for hit in client.recall(question).hits) for question in asked]
    assert named == [False, True, True]


BEFORE = "Can you check my index cards? So far the thesis bibliography runs to 40 entries, all on index cards"
AFTER = "After the weekend in the archive it seems the bibliography has grown to 52"


def leads_with_the_earlier(reply):
    return "40 entries" in reply.hits[0].text


def test_a_later_value_leads_unless_the_question_wants_the_earlier(client):
    tell(client, ("2026-03-01", BEFORE), ("2026-03-09", AFTER))
    asked = "How many entries does the thesis bibliography have?"
    assert "grown to 52" in client.recall(asked).hits[0].text
    assert leads_with_the_earlier(client.recall("How many entries did the thesis bibliography have originally?"))
    assert leads_with_the_earlier(client.recall(asked, as_of="2026-03-05"))


def test_another_speakers_value_is_no_update(client):
    tell(client, ("2026-03-01", BEFORE), speaker="Ana")
    tell(client, ("2026-03-09", AFTER), speaker="Tom")
    assert leads_with_the_earlier(client.recall("How many entries does the thesis bibliography have?"))


def test_a_clause_leads_when_it_is_what_was_asked_about_and_its_message_when_it_is_not(client):
    said = "whats a quick cake for the school fair tonight? my son cant have walnuts, he swells up. thanks"
    tell(client, said)

    about_it, about_the_rest = map(client.recall, ["what makes my son swell up?", "which fair was my cake for?"])

    assert [hit.kind for hit in about_it.hits] == ["fact", "memory"]
    assert [hit.kind for hit in about_the_rest.hits] == ["memory", "fact"]
    assert [reply.context.count("walnuts") for reply in (about_it, about_the_rest)] == [1, 1]


def test_the_ranking_is_the_same_whatever_the_limit_and_whatever_was_asked_before(client):
    turns = [f"Firing {n} went {how}" for n, how in enumerate(["well", "badly", "slowly", "too hot"] * 30)]
    client.add([m | {"speaker": ("Ana", "Tom")[n % 2]} for n, m in enumerate(said(*turns))], wait=True)

    first, again, longer, all_of_it = (
        client.recall("Which of Ana's firings went badly?", limit=n) for n in (10, 10, 30, 500)
    )

    assert first.hits == again.hits == longer.hits[:10]
    assert len(set(sources(all_of_it.hits))) == len(turns)


def test_a_common_term_is_counted_again_once_the_space_has_grown_by_a_twentieth_of_its_count(simulate):
    world = simulate(noticer=False)

    def counted_after(more, start):
        world.add([{"text": f"kiln {number}"} for number in range(start, start + more)])
        world.recall("kiln")
        return [count for count, *_ in _counts_of_common_terms(world.parts.graph, "default").values()]

    assert [counted_after(*each) for each in ((199, 0), (1, 199), (10, 200), (1, 210))] == [[], [200], [200], [211]]


def test_a_turn_gains_from_a_match_two_turns_away_after_their_edge_has_faded(client, cypher, space):
    client.add(said("The kiln shelf cracked", "Oh dear", "A new shelf costs plenty", session="s"), wait=True)
    cypher("MATCH ()-[edge:RELATED {space: $space}]->() SET edge.state = 'invalidated'", space=space)

    def gain_of_the_third():
        hits = client.recall("Why did the kiln shelf crack?").hits
        return next(hit.signals.get("hop", 0) for hit in hits if (hit.kind, hit.sources) == ("memory", ["2"]))

    near = gain_of_the_third()
    cypher("MATCH (m:Memory {space: $space, source_id: '2'}) SET m.seq = 9", space=space)
    assert near > gain_of_the_third()


def asked(query, before=""):
    return Question.of(RecallRequest(query=query), f"{before}{query}", UTC, datetime(2026, 3, 11, tzinfo=UTC))


def test_a_number_that_is_asked_about_finds_one_of_many_like_deeds_and_none_outdates_another(client):
    things = ("kettle", "ferry", "lantern")
    texts = [f"Mara mended {things[number % 3]} {number}." for number in range(100, 160)]
    client.add([{"text": text, "session": f"talk {number // 7}"} for number, text in enumerate(texts)], wait=True)

    assert {fact.status for fact in client.facts(status="all")} <= {"active"}
    for text in texts[::6]:
        assert text in [hit.text for hit in client.recall(text, record=False).hits]
