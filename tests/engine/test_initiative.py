"""Open loops, reactions and rehearsals, on a clock that the tests move."""

import uuid

import pytest
from support.chat import citing

from whyso import InvalidInputError, NotFoundError
from whyso.model.decisions import EraseRequest, ForgetRequest, UndoRequest
from whyso.model.handoffs import BriefRequest
from whyso.model.initiative import ReactRequest
from whyso.model.journal import JournalRequest
from whyso.model.text import InSpace

HERE = InSpace()


def say(world, *texts, **fields):
    return [world.add([{"text": text, "session": uuid.uuid4().hex} | fields])[0] for text in texts]


def raised(world):
    loop = world.engine.brief(BriefRequest(session=uuid.uuid4().hex)).loop
    return loop and loop.text


def waiting(world):
    world.reflect("loops")
    return {loop.kind: loop.text for loop in world.engine.loops(HERE).open}


def test_what_is_unfinished_is_raised_once_through_the_gate_and_closed_by_its_answer(simulate):
    world = simulate()
    say(world, "I have a dentist appointment on Thursday", "My driving test is on Wednesday")
    say(world, "i promised priya the contract draft", "still cant decide between the kia and the skoda")
    say(world, "i promised bo the boat keys", speaker="Ana")
    say(world, "I still need to check the invoices.", role="assistant")
    say(world, "i promised my aunt a postcard", at="2024-01-01")
    assert waiting(world) == {}

    world.wait(5)
    say(world, "passed my driving test!!")
    assert waiting(world) == {
        "plan": "I have a dentist appointment on Thursday",
        "promise": "i promised priya the contract draft",
        "question": "still cant decide between the kia and the skoda",
    }
    assert world.engine.brief(BriefRequest()).loop is None  # a look by the owner asks nothing
    brief = world.engine.brief(BriefRequest(session="s"))
    assert '"I have a dentist appointment on Thursday" (its date has passed' in brief.context
    assert raised(world) is None

    asked = {"text": "By the way, how was the dentist?", "role": "assistant", "session": "s"}
    world.add([asked, {"text": "fine thanks, no fillings", "session": "s"}])
    world.wait(3)
    say(world, "sent priya the contract this morning")  # and no job has run since
    assert raised(world) == "still cant decide between the kia and the skoda"
    world.wait(8)
    assert (waiting(world), raised(world)) == ({}, None)
    assert [each.is_answered for each in world.engine.loops(HERE).spoken] == [False, True]


def test_loops_fade_old_beliefs_come_one_at_a_time_and_none_outlasts_its_source(simulate):
    world = simulate()
    say(world, "I take metformin for my diabetes", "my son cant have sesame, he is allergic")
    say(world, "remind me to renew the passport")
    world.wait(3)
    assert list(waiting(world)) == ["promise"]
    world.wait(20)
    assert waiting(world) == {}

    world.wait(200)
    forgotten, erased = say(world, "i promised priya the contract draft", "im waiting to hear back from Marzipan Ltd")
    world.wait(3)
    waiting(world)
    assert sorted(loop.kind for loop in world.engine.loops(HERE).open) == ["belief", "promise", "question"]
    world.engine.forget(ForgetRequest(id=forgotten))
    world.engine.erase(EraseRequest(ids=[erased], confirm=True))
    assert list(waiting(world)) == ["belief"]
    assert world.cypher("MATCH (n) WHERE n.text CONTAINS 'Marzipan' RETURN n") == []


def test_a_reaction_steers_the_gate_and_can_be_undone(simulate):
    world = simulate()
    say(world, "i promised priya the contract draft", "remind me to renew the passport")
    world.wait(3)
    waiting(world)
    with pytest.raises(NotFoundError, match="brought nothing up"):
        world.engine.react(ReactRequest(reaction="useful"))
    assert raised(world)
    [spoken] = world.engine.loops(HERE).spoken

    receipt = world.engine.react(ReactRequest(reaction="Not now", token=spoken.token)).receipt
    world.wait(3)
    assert (raised(world), world.engine.loops(HERE).spoken[0].reaction) == (None, "not_now")
    assert [act.kind for act in world.engine.changes(HERE).acts] == ["not_now"]
    with pytest.raises(InvalidInputError, match="already called not now"):
        world.engine.react(ReactRequest(reaction="wrong"))

    world.engine.undo(UndoRequest(id=receipt))
    assert world.engine.react(ReactRequest(reaction="useful")).outcome == "applied"
    assert raised(world) not in (None, spoken.text)


def test_a_rehearsal_reports_what_memory_gives_and_lacks_and_is_never_memory(simulate, chat):
    world = simulate(**chat.settings, wander=True)
    world.remember("My son is allergic to sesame")
    plan = world.remember("I have a restaurant dinner booked for next Friday")
    world.remember("I am flying to Oslo on 15 January")
    what_if = "What if the restaurant cooks with sesame?"
    chat.writes = lambda task: [citing(task, what_if, "sesame", "restaurant")] * ("restaurant" in str(task))
    stored = "MATCH (n:Memory|Fact|Recall|LedgerDay) RETURN count(n)"
    world.wait(0)
    before = world.cypher(stored)

    assert world.reflect("rehearse")["rehearse"].counts == {"rehearsals": 2, "what_ifs": 1}
    assert world.reflect("rehearse")["rehearse"].outcome == "nothing_to_do"
    dinner, flight = world.engine.rehearsals(HERE).rehearsals
    given = {each.need: [item.text for item in each.given] for each in dinner.requests + flight.requests}
    assert "My son is allergic to sesame" in given["what you and yours can eat"]
    assert given["where you set out from"] == []
    assert [(each.text, each.simulated) for each in world.engine.journal(JournalRequest()).thoughts] == [
        (what_if, True)
    ]
    world.wait(0)
    assert (world.cypher(stored), world.engine.digest(HERE).thought) == (before, None)
    assert "What if" not in str(world.recall(what_if).hits)

    world.engine.erase(EraseRequest(ids=[plan.id], confirm=True))
    assert world.cypher("MATCH (n) WHERE n.text CONTAINS 'restaurant' RETURN n") == []


def test_one_thing_said_in_two_ways_is_asked_once_and_its_erasure_leaves_no_id(simulate):
    world = simulate()
    say(world, "I have a dentist appointment on Thursday", "I still need to go to the dentist")
    world.wait(5)
    assert len(waiting(world)) == 2
    asked = world.engine.brief(BriefRequest(session="s")).loop.source.id
    world.wait(3)
    assert raised(world) is None

    world.engine.erase(EraseRequest(ids=[asked], confirm=True))
    assert world.cypher("MATCH (n:Receipt) WHERE $id IN n.about RETURN n", id=asked) == []
