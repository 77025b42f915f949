"""mem0's API on whyso."""

import uuid

import pytest

from whyso.integrations.mem0 import Memory


def test_a_correction_leads_and_reset_leaves_other_spaces(service, client, space):
    client.remember("I live in Faro")
    with Memory(home=service.home.path) as memory:
        [lisbon] = memory.add("I live in Lisbon", user_id=space)["results"]
        memory.add("I moved to Porto", user_id=space)
        memory.update(lisbon["id"], metadata={"checked": True})
        assert (
            memory.search("Where do I live?", filters={"user_id": space})["results"][0]["memory"] == "I moved to Porto"
        )
        assert (memory.get("nonsense"), memory.history(uuid.uuid4())) == (None, [])
        memory.reset()
        assert memory.get_all(filters={"user_id": space}) == {"results": []}
    assert len(list(client.facts())) == 1


@pytest.fixture
def memory(service):
    with Memory(home=service.home.path) as opened:
        yield opened


def texts(reply):
    return [item["memory"] for item in reply["results"]]


def turns(*said):
    return [{"role": "assistant" if number % 2 else "user", "content": text} for number, text in enumerate(said)]


def test_deleted_memories_do_not_crowd_out_the_rest(memory, space):
    for item in memory.add(turns(*(f"Green tea, pot {n}" for n in range(30))), user_id=space)["results"]:
        memory.delete(item["id"])
    memory.add("The kettle is beside the sink", user_id=space)
    assert texts(memory.search("green tea", filters={"user_id": space}, top_k=1)) == ["The kettle is beside the sink"]


def test_a_chat_that_is_sent_whole_each_turn_is_stored_once(memory, space):
    chat = turns("I live in Lisbon", "Noted", "My password is hunter2x!9", "Noted", " I moved to Porto\n", "Enjoy it")
    chat[1:1] = [{"role": role, "name": "weather", "content": "Sunny"} for role in ("tool", "function", "developer")]
    added = [texts(memory.add(chat[:end], user_id=space)) for end in (5, 7, 9, 9)]

    assert [len(each) for each in added] == [2, 1, 2, 0]
    assert texts(memory.get_all(filters={"user_id": space})) == [text for each in added for text in each]
    assert "Sunny" not in str(added)
    assert texts(memory.add("Noted", user_id=space)) == ["Noted"], "another speaker"
    assert texts(memory.add("Noted", user_id=space, run_id="next")) == ["Noted"], "another scope"
    assert texts(memory.add("Noted", user_id=space, infer=False)) == ["Noted"]


def test_a_repeat_is_stored_if_it_says_again_what_was_replaced_or_deleted(memory, space):
    chat = turns("I live in Lisbon", "Noted", "I moved to Porto", "Noted", "I live in Lisbon", "Noted")
    added = [memory.add(chat[:end], user_id=space) for end in (2, 4, 6, 6)]
    assert [texts(each) for each in added[1:]] == [["I moved to Porto"], ["I live in Lisbon"], []]
    assert texts(memory.search("Where do I live?", filters={"user_id": space}))[0] == "I live in Lisbon"

    memory.delete(added[0]["results"][1]["id"])
    assert texts(memory.add(chat, user_id=space)) == ["Noted"]


def test_created_at_says_which_statement_is_the_later(memory, space):
    memory.add("I live in Porto", user_id=space, metadata={"created_at": "2024-01-01T00:00:00Z"})
    memory.add("I live in Lisbon", user_id=space, metadata={"created_at": "2019-01-01T00:00:00Z"})
    assert texts(memory.search("Where do I live?", filters={"user_id": space}))[0] == "I live in Porto"


@pytest.mark.parametrize("scope", [["user_id"], ["user_id", "run_id"], ["agent_id"], ["run_id"]], ids=str)
def test_delete_all_erases_every_version_and_nothing_else(memory, cypher, space, scope):
    ids, word = dict.fromkeys(("user_id", "agent_id", "run_id"), space), f"Q{uuid.uuid4().hex[:6]}ville"
    old = {"created_at": "2024-01-01T00:00:00Z"}
    said = turns(f"I live in {word}", f"{word} is lovely")
    home, remark = (item["id"] for item in memory.add(said, metadata=old, **ids)["results"])
    memory.update(home, f"I work at {word} Mill")
    memory.delete(remark)
    [mine] = memory.add("I have two cats", user_id=space)["results"]
    [theirs] = memory.add("I have two cats", user_id=f"{space}-b")["results"]

    def holding_it():
        return [row for row in cypher("MATCH (n) RETURN properties(n)") if word.lower() in str(row).lower()]

    assert [event["event"] for event in memory.history(remark)] == ["ADD", "DELETE"]
    memory.delete_all(user_id="*")
    assert holding_it()
    memory.delete_all(**dict.fromkeys(scope, space))

    assert (holding_it(), memory.history(home), memory.history(remark)) == ([], [], [])
    assert (bool(memory.get(mine["id"])), bool(memory.get(theirs["id"]))) == (scope != ["user_id"], True)
    assert len(texts(memory.add(said, metadata=old, **ids))) == 2, "the app may say it anew"


def test_a_filter_finds_a_memory_at_any_rank(memory, space):
    memory.add([{"role": "user", "content": f"Green tea, pot {n}"} for n in range(1100)], user_id=space, infer=False)
    for text in ("The kettle is beside the sink", "Der Zettel mit green klebt neben der Tür im Flur"):
        memory.add(text, user_id=space, run_id="rare", metadata={"kept": {"by": "Ana"}})

    for rare in ({"run_id": "rare"}, {"kept.by": "Ana"}):
        found = texts(memory.search("green tea", filters={"user_id": space} | rare))
        assert sorted(found) == ["Der Zettel mit green klebt neben der Tür im Flur", "The kettle is beside the sink"]
    memory.add("Taxes are due", user_id=space, run_id="unrelated")
    unrelated = {"user_id": space, "run_id": "unrelated"}
    assert texts(memory.search("green tea", filters=unrelated, threshold=0)) == ["Taxes are due"]
    assert len(set(texts(memory.search("green tea", filters={"user_id": space}, top_k=1050)))) == 1050
