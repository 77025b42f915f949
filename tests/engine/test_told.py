"""The record of what agents were told."""

import pytest
from support.service import fact_with, tell

from whyso import PermissionDeniedError

ALLERGY = "my son cant have sesame, he is allergic"


def everything(cypher, space):
    return str(cypher("MATCH (n:Recall {space: $space}) RETURN properties(n)", space=space))


def test_each_turn_is_kept_with_its_exact_lines_their_reasons_and_their_use(service, client, space):
    tell(client, ALLERGY, "never put emojis in my commit messages")
    http, asking = service.http(), {"space": space, "agent": "codex"}
    profile = http.post("/v1/profile", json=asking | {"conversation": "s"}).json()
    block = http.post("/v1/recall", json=asking | {"session": "s", "query": "book a restaurant for Friday"}).json()
    tell(client, "I picked a place with no sesame, as your son is allergic.", role="assistant", session="s")
    http.post("/v1/recall", json=asking | {"session": "other", "agent": "cursor", "query": "thanks"})
    client.recall("sesame")  # the owner's own look was told to nobody
    client.reflect("learn")

    thanks, booking, opening = client.told().tellings
    assert (thanks.agent, thanks.lines, "small talk" in thanks.silence) == ("cursor", [], True)
    assert (booking.prompt, booking.session, opening.session) == ("book a restaurant for Friday", "s", "s")
    for telling, reply in ((booking, block), (opening, profile)):
        assert [f"- {line.text}" for line in telling.lines] == [r for r in reply["context"].split("\n") if r[:1] == "-"]
    assert [(line.why.startswith("it bears on"), line.was_used) for line in booking.lines] == [(True, True)]
    assert [line.why for line in opening.lines] == [
        "it is a standing instruction of yours",
        "it would do harm if ignored",
    ]

    printed = service.cli("told", "--agent", "codex", "--space", space).stdout
    assert printed.startswith('codex was asked "book a restaurant') and "The reply used it." in printed
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).told()


def test_an_agents_own_query_is_not_kept_and_nothing_is_while_paused(service, client, cypher, space):
    tell(client, ALLERGY)
    call = {"space": space, "name": "whyso_recall", "agent": "hermes", "arguments": {"query": "sesame marzipan"}}
    service.http().post("/v1/tools/call", json=call)
    service.cli("pause")
    service.http().post("/v1/tools/call", json=call)
    service.http().post("/v1/profile", json={"space": space})
    service.cli("resume")

    assert [(each.agent, each.occasion, len(each.lines)) for each in client.told().tellings] == [
        ("hermes", "search", 1)
    ]
    assert "marzipan" not in everything(cypher, space)


def test_an_erasure_reaches_lines_that_only_mention_what_is_erased(service, client, cypher, space):
    tell(client, ("2026-01-01", "I live in Marzipanville"), ("2026-02-01", "I moved to Porto"), ALLERGY)
    agent, sesame = service.client(space, owner=False), fact_with(client, "sesame").id
    assert "Marzipanville" in agent.recall("Where do I live?", session="s").context
    agent.recall("sesame", session="s")

    client.erase(containing="Marzipanville", confirm=True)
    client.erase([sesame], confirm=True)

    [telling] = client.told().tellings[-1:]
    assert (telling.is_exact, telling.lines[0].text) == (False, "User lives in Porto")
    assert client.told().tellings[0].lines[0].text == "(erased)"
    assert not any(gone in everything(cypher, space) for gone in ("Marzipanville", "allergic", sesame))
