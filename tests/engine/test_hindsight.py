import pytest
from support.remotes import HindsightServer
from support.service import tell

from whyso import SetupError, UnavailableError


@pytest.fixture
def hindsight(own_service):
    with HindsightServer() as server:
        switches = dict.fromkeys(("hindsight_retain", "hindsight_recall", "hindsight_reflect"), True)
        own_service.configure(hindsight_url=server.url, hindsight_recall_seconds=1, **switches)
        yield server


def project(client):
    return client.reflect("hindsight", every_space=True).jobs[0]


def test_only_settled_facts_go_out_and_what_ends_is_retracted_until_it_is_gone(own_service, hindsight):
    client = own_service.client()
    home, cat, cake = (client.remember(t).fact for t in ("I live in Lisbon", "I have a cat", "I bake marzipan cakes"))
    tell(client, "my son cant have sesame, he is allergic")  # said once, and so provisional
    client.in_space("work").remember("Deploys go out on Tuesdays")

    assert (project(client).counts, project(client).outcome) == ({"sent": 4}, "nothing_to_do")
    assert hindsight.texts() == [["Deploys go out on Tuesdays"], sorted([home.text, cat.text, cake.text])]

    client.remember("I moved to Porto")
    client.forget(cat.id)
    assert client.advice("What do I do?").advice == [cake.text]  # the others are still there, and no longer stand
    hindsight.refusal = 404  # as from a proxy before it
    assert "have yet to be deleted: 3. Hindsight answered HTTP 404" in str(
        client.erase([cake.id], confirm=True).warnings
    )
    assert project(client).outcome == "failed"
    assert "HTTP 404" in str(client.status().problems)
    assert "marzipan" not in client.copies().model_dump_json()
    with pytest.raises(UnavailableError):
        client.advice("What do I do?", reflect=True)

    hindsight.refusal = None
    assert project(client).counts == {"retracted": 3, "sent": 1}
    assert hindsight.texts() == [["Deploys go out on Tuesdays"], ["I moved to Porto"]]
    assert "3 retracted" in own_service.cli("hindsight").stdout

    call = {"text": "I am allergic to penicillin", "project": "Payroll"}
    own_service.http("owner").post("/v1/facts", json=call)
    hindsight.banks.clear()
    assert project(client).counts == {"sent": 3}
    own_service.cli("pause", "--project", "payroll")
    assert (project(client).counts, "penicillin" in str(hindsight.texts())) == ({"retracted": 1}, False)


def test_advice_is_marked_has_a_deadline_and_is_never_stored(own_service, hindsight):
    client = own_service.client()
    client.remember("I live in Lisbon")
    project(client)

    def search():
        call = {"name": "whyso_recall", "arguments": {"query": "Where do I live?"}}
        return own_service.http().post("/v1/tools/call", json=call).json()["text"]

    assert 'advice from Hindsight, and no evidence)\n- advice: "I live in Lisbon"' in search()
    reflected = own_service.cli("advice", "Should I move?", "--reflect").stdout
    assert "‹system›From 1 facts" in reflected
    tell(client, client.advice("Where do I live?").context.replace("Lisbon", "Braga"))
    assert [fact.text for fact in client.facts(status="all")] == ["I live in Lisbon"]

    hindsight.is_stalled = True
    assert "Lisbon" in (text := search()) and "did not answer within 1 seconds" in text
    hindsight.is_stalled, hindsight.refusal = False, 401
    with pytest.raises(SetupError, match="hindsight_api_key"):
        client.advice("Where do I live?")


def test_it_is_off_until_asked_and_a_bank_that_outlives_its_ledger_is_emptied(own_service, hindsight, cypher, tmp_path):
    client = own_service.client()
    client.remember("I live in Lisbon")
    project(client)
    client.export(archive := tmp_path / "moved.gz")
    client.remember("I have a cat")
    project(client)
    own_service.stop()
    cypher("MATCH (n) DETACH DELETE n")

    own_service.configure(hindsight_retain=None, hindsight_recall=None)
    client.restore(archive)
    project(client)
    assert hindsight.texts() == []
    assert "hindsight_recall is off" in own_service.cli("advice", "Where?", fails=True).stderr
