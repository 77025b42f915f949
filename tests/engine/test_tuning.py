"""The governor, on the simulated use of bench/learning.py."""

import itertools

import pytest

from bench.datasets import Conversation, Question
from bench.learning import Person
from whyso import InvalidInputError, NotFoundError, PermissionDeniedError
from whyso.model.decisions import ApproveRequest, UndoRequest
from whyso.model.learning import TryRequest, TuningRequest
from whyso.model.text import InSpace

THINGS = "ladder kettle violin atlas compass lantern anvil telescope hammock trowel abacus easel".split()  # noqa: SIM905
OWNERS = ["Ingrid", "Tobias", "Marisol", "Kwame"]
PLACES = ["attic", "cellar", "garage", "porch", "pantry", "greenhouse", "wardrobe"]
KEPT = list(zip(itertools.product(OWNERS, THINGS), itertools.cycle(PLACES)))
HOUSE = Conversation(
    "house",
    [
        {"id": str(n), "session": str(n), "text": f"After all that rain, {who} carried the {what} off to the {where}."}
        for n, ((who, what), where) in enumerate(KEPT)
    ],
    [
        Question(f"Does anyone know whereabouts {who} keeps a {what} nowadays?", frozenset([str(n)]), "", where)
        for n, ((who, what), where) in enumerate(KEPT)
    ],
)


def test_the_owner_can_try_a_value_and_undo_it_and_too_little_data_proposes_nothing(service, client, space):
    client.add([{"text": "The ladder is in the attic."}], wait=True)
    assert client.reflect("tune").jobs[0].counts == {}
    assert "too little data" in service.cli("tuning", "--space", space).stdout

    tuning = client.try_tuning("recall_budget", 500)
    assert f"whyso tuning --undo {tuning.token}" in " ".join(service.cli("tuning", "--space", space).stdout.split())
    with pytest.raises(InvalidInputError, match="two tests"):
        client.try_tuning("related_slots", 2)
    with pytest.raises(InvalidInputError, match="from 200 to 1000"):
        client.try_tuning("recall_budget", 5)
    with pytest.raises(InvalidInputError, match="recall_keyword_weight"):
        client.try_tuning("speed", 5)
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).undo_tuning(tuning.token)
    with pytest.raises(NotFoundError):
        client.apply_tuning("ot_nothing")
    assert (client.undo_tuning(tuning.token).state, client.audit().broken) == ("undone", [])


def test_a_bad_knob_is_proposed_then_approved_then_applied_and_kept(simulate):
    person = Person(world := simulate(embedder_relevant_cosine=0.9, noticer=False), HOUSE)
    space = InSpace(space=person.space)
    person.talk(person.questions, says_again=True)

    tuning = person.proposal()
    assert (tuning.knob, tuning.value < 0.9) == ("embedder_relevant_cosine", True)
    assert tuning.replay.after > tuning.replay.before
    with pytest.raises(InvalidInputError, match="is proposed"):
        world.engine.apply_tuning(TuningRequest(space=person.space, token=tuning.token))
    approval = ApproveRequest(space=person.space, token=tuning.token)
    world.engine.undo(UndoRequest(space=person.space, id=world.engine.approve(approval).receipt))
    assert [each.token for each in world.engine.review(space).tunings] == [tuning.token]
    world.engine.approve(approval)
    assert world.engine.tunings(space).knobs[tuning.knob] == 0.9

    world.cypher("MATCH (need:Need) DETACH DELETE need")  # or what was learned would serve both halves alike
    person.apply(tuning)
    tested = person.see_the_test_out(person.questions)

    assert (tested.state, world.engine.tunings(space).knobs[tuning.knob]) == ("kept", tuning.value)
    receipts = world.cypher("MATCH (r:Receipt) WHERE r.reason =~ 'tuning.*' RETURN r.reason AS kind ORDER BY r.at")
    assert [each["kind"][7:] for each in receipts] == [*["proposed", "approved"] * 2, "testing", "kept"]


def test_a_harmful_override_is_rolled_back_and_noise_proposes_nothing(simulate):
    person = Person(world := simulate(noticer=False), HOUSE)
    person.talk(person.questions, noise=1, says_again=True)
    assert world.reflect("tune")["tune"].counts == {"replayed": len(HOUSE.questions)}

    person = Person(world, HOUSE)
    world.engine.try_tuning(TryRequest(space=person.space, knob="embedder_relevant_cosine", value=0.9))
    tested = person.see_the_test_out(person.questions)

    assert (tested.state, tested.test.after < tested.test.before) == ("rolled_back", True)
    assert world.engine.tunings(InSpace(space=person.space)).knobs[tested.knob] == tested.was
