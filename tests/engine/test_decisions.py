"""Review, and the owner's decisions."""

import pytest
from support.service import believed, fact_with, tell

from whyso import InvalidInputError, NotFoundError, PermissionDeniedError

APRIL, MAY = "User's birthday is 5 April", "User's birthday is 4 May"


@pytest.fixture
def token(client):
    tell(client, ("2026-01-10", "My birthday is 5 April"), ("2026-06-02", "My birthday is 4 May"), "I live in Porto")
    [item] = client.review().items
    assert (item.kind, item.proposal.text, item.against.text) == ("contest", MAY, APRIL)
    return item.token


@pytest.mark.parametrize(
    ("arguments", "april", "may"),
    [
        (["approve"], "superseded", "active"),
        (["approve", "--both"], "active", "active"),
        (["reject"], "active", "retracted"),
    ],
)
def test_a_decision_settles_a_contest_once(service, client, space, cypher, token, arguments, april, may):
    assert token in service.cli("review", "--space", space).stdout

    first = service.json(*arguments, token, "--space", space)
    again = service.json(*arguments, token, "--space", space)

    assert (first["outcome"], again["outcome"], again["receipt"]) == ("applied", "already_applied", first["receipt"])
    assert (believed(client)[APRIL], believed(client)[MAY]) == (april, may)
    assert client.review().items == []
    assert "CONTESTED" not in client.recall("When is my birthday?").context
    with pytest.raises(InvalidInputError, match="already") as refused:
        client.approve(token) if arguments == ["reject"] else client.reject(token)
    assert f"whyso undo {first['receipt']} --space " in refused.value.remedy
    receipts = cypher("MATCH (r:Receipt {space: $space}) RETURN properties(r) AS r", space=space)
    assert first["receipt"] in str(receipts)
    assert "birthday" not in str(receipts)
    assert cypher("MATCH ({space: $space})-[c:CONTRADICTS]->() RETURN c.state AS s", space=space) == [{"s": "resolved"}]


def test_a_token_outlasts_new_evidence_and_belongs_to_its_space(service, client, token):
    tell(client, "My birthday is 5 April")
    assert [item.token for item in client.review().items] == [token]
    with pytest.raises(NotFoundError):
        service.client("another").approve(token)
    with pytest.raises(NotFoundError):
        service.client("another").why(fact_with(client, "May").id)


def test_the_agent_cannot_approve_itself(service, client, space, token):
    agent, april = service.client(space, owner=False), fact_with(client, "April").id
    owners = client.remember("The gate stays locked").fact.id
    before = believed(client)
    for attempt in (
        lambda: agent.approve(token),
        lambda: agent.reject(token),
        lambda: agent.correct(april, "My birthday is 1 June"),
        lambda: agent.forget(april),
        lambda: agent.forget(client.why(april).beliefs[0].evidence[0].memory),
        lambda: agent.forget(owners),
        lambda: agent.erase(everything=True, confirm=True),
        lambda: agent.merge_entity("Tom", into="user"),
        lambda: agent.enrich(confirm=True),
    ):
        with pytest.raises(PermissionDeniedError):
            attempt()
    assert believed(client) == before
    assert agent.forget(fact_with(client, "Porto").id).outcome == "applied"


def test_repeated_evidence_is_offered_for_promotion_and_a_permanent_fact_yields_only_to_the_owner(client):
    tell(client, "I live in Porto", "I live in Porto.")
    assert client.review().items == []
    tell(client, "My home is in Porto")
    [item] = client.review().items

    assert client.approve(item.token).changed[0].standing == "permanent"
    tell(client, "I moved to Faro")
    assert set(believed(client).values()) == {"contested"}
    client.correct(item.proposal.id, "I live in Braga")
    assert believed(client, status=None) == {"I live in Braga": "active"}


def test_a_correction_replaces_any_fact_once(service, client, space):
    old = client.remember("The spare key hangs behind the boiler").fact

    service.cli("correct", old.id[:8], "Odile keeps the spare key", "--space", space)

    assert client.correct(old.id, "Odile keeps the spare key").outcome == "already_applied"
    assert believed(client) == {old.text: "superseded", "Odile keeps the spare key": "active"}
    assert client.recall("What hangs behind the boiler?").hits[0].text == "Odile keeps the spare key"
    with pytest.raises(InvalidInputError, match="no longer believed"):
        client.correct(old.id, "Tom keeps it")
    assert len(list(client.memories())) == 2


def test_a_correction_keeps_its_topic_and_permanence_and_can_be_made_again(service, client, space):
    tell(client, "My locker code is 4411.")
    code = fact_with(client, "4411").id
    client.forget(client.correct(code, "No, it is 9920").changed[-1].id)
    assert client.correct(code, "No, it is 9920").outcome == "applied"
    tell(client, "My locker code is 7777.")
    assert list(believed(client, status=None)) == ["User's locker code is 7777"]
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).forget(fact_with(client, "7777").id)

    client.correct(client.remember("The deploy day is Tuesday", permanent=True).fact.id, "The deploy day is Friday")
    assert fact_with(client, "Friday").standing == "permanent"
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).feedback(fact_with(client, "Friday").id, helpful=False)


def test_forgetting_keeps_history_and_leaves_recall(client):
    tell(
        client, ("2026-01-01", "I live in Lisbon."), ("2026-06-01", "I moved to Porto. The ferry timetable annoys me.")
    )
    porto = fact_with(client, "Porto")

    client.forget(porto.id)

    assert believed(client) == {"User lives in Lisbon": "active", "User lives in Porto": "retracted"}
    assert "Porto" not in client.recall("Porto ferry timetable").model_dump_json()
    assert "[forgotten] The ferry timetable" in client.recall("ferry timetable").context
    assert [step.reason for step in client.why(porto.id).beliefs[0].steps] == ["created", "retracted"]
    assert "Porto" in client.recall("Where do I live?", known_at=porto.recorded_at).context

    client.forget(list(client.memories())[1].id)
    assert "ferry" not in client.recall("ferry timetable").model_dump_json()
    tell(client, "I moved to Porto.")
    assert list(believed(client, status=None)) == ["User lives in Porto"]
