"""What is believed when dates are wrong, values refine each other, or a correction is made or taken back."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from support.service import believed, fact_with, tell

from whyso import InvalidInputError, PermissionDeniedError
from whyso.rules.identity import memory_id

LISBON, PORTO = "User lives in Lisbon", "User lives in Porto"


def days_ahead(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


def call(service, space, name, **arguments):
    with service.http() as http:
        reply = http.post("/v1/tools/call", json={"space": space, "name": name, "arguments": arguments})
    return reply.json()["text"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_date_in_the_future_counts_as_none_and_the_sender_is_told(client, order):
    messages = [
        {"text": "I live in Lisbon.", "at": days_ahead(13_000)},
        {"text": "I moved to Porto.", "at": days_ahead(0)},
    ]
    warnings = [
        w for n, m in enumerate(messages[::order]) for w in client.add([m | {"session": n}], wait=True).warnings
    ]

    assert believed(client) == {LISBON: "superseded", PORTO: "active"}
    assert ["in the future" in warning for warning in warnings] == [True]
    assert [memory.at for memory in client.memories() if "Lisbon" in memory.text] == [None]


def test_a_future_date_in_an_import_does_not_outrank_the_owner(client, tmp_path):
    lines = [{"text": "I live in Lisbon.", "at": days_ahead(400)}, {"text": "I keep bees.", "at": days_ahead(1)}]
    (path := tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)))

    assert ["counts as undated" in warning for warning in client.import_path(path).warnings] == [True]
    assert [memory.at is None for memory in client.memories()] == [True, False]
    assert client.remember("I live in Porto").fact.status == "active"
    assert believed(client)[LISBON] == "superseded"


def test_a_place_that_may_refine_another_is_shown_beside_it(client):
    tell(client, ("2026-01-10", "I live in New York."), ("2026-03-01", "I live in Brooklyn."))

    context = client.recall("Where do I live?").context

    assert set(believed(client).values()) == {"active"}
    assert "New York (said 2026-01-10)" in context
    assert "Brooklyn (said 2026-03-01)" in context
    assert client.audit().broken == []


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("Deploys happen on Tuesdays.", "Correction: deploys happen on Thursdays, not Tuesdays.", "When do we deploy?"),
        ("Invoices go to the Leeds office.", "Send invoices to head office from here on.", "Where do invoices go?"),
        ("Use tabs for indentation.", "Indentation should be two spaces, no tabs.", "tabs for indentation?"),
    ],
)
def test_a_tools_correction_leads_and_can_name_what_it_replaces(service, client, space, old, new, question):
    call(service, space, "whyso_remember", text=old)
    stale = fact_with(client, old).short_id
    reply = call(service, space, "whyso_remember", text=new)
    client.add([{"text": "ok"}], wait=True)

    assert f'Still standing: "{old}" [{stale}]' in reply
    assert client.recall(question).hits[0].text == new

    assert "Now superseded" in call(service, space, "whyso_remember", text=new, replaces=stale)
    assert believed(client) == {old: "superseded", new: "active"}


def test_a_question_can_pick_out_the_earlier_of_two_like_statements(client):
    client.remember("The shed key hangs behind the mirror")
    client.remember("The garage key hangs by the door")
    assert "shed" in client.recall("Where is the shed key?").hits[0].text


def test_an_agent_that_names_the_owners_fact_only_contests_it(service, client, space):
    owners = client.remember("Payments need two signatures").fact
    agent = service.client(space, owner=False)

    assert agent.remember("One signature will do", replaces=owners.id).fact.status == "contested"
    tell(client, "Lovely weather on the coast.")
    with pytest.raises(InvalidInputError, match="states no fact"):
        agent.remember("It rained", replaces=list(client.memories())[-1].id)


def test_only_the_owner_keeps_a_secret_and_on_purpose(service, client, space):
    text = "The wifi password is hunter2x9"
    assert "--keep-secret" in client.remember(text).warnings[0]
    assert client.remember(text, keep_secret=True).fact.text == text
    assert "hunter2x9" in client.recall("What is the wifi password?").context
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).remember(text, keep_secret=True)


@pytest.mark.parametrize("how", ["erase", "forget"])
def test_a_preview_names_what_would_be_current_again_and_it_can_stay_retired(service, client, space, how):
    tell(client, ("2025-01-01", "I live in Madrid."), ("2026-01-01", "I moved to Lisbon. The light is wonderful."))
    tell(client, ("2026-03-01", "I moved to Porto."))
    before = believed(client)
    named = ["--containing", "Porto"] if how == "erase" else [fact_with(client, "Porto").id]

    preview = service.cli(how, *named, *["--dry-run"] * (how == "forget"), "--space", space).stdout
    assert (f"would be current again: {LISBON}" in preview, "--retire-earlier" in preview) == (True, True)
    assert believed(client) == before

    done = service.json(how, *named, *["--yes"] * (how == "erase"), "--retire-earlier", "--space", space)
    assert (done["current_again"], list(client.facts())) == ([], [])
    assert list(believed(client, as_of="2026-02-01", status=None)) == [LISBON]
    assert "ended on 2026-03-01" in client.recall("Is the light in Lisbon wonderful?").context
    assert client.audit().broken == []


def test_an_erasure_says_what_is_current_again(client):
    tell(client, ("2026-01-01", "I live in Lisbon."), ("2026-03-01", "I moved to Porto."))
    assert [fact.text for fact in client.erase(containing="Porto", confirm=True).current_again] == [LISBON]


@pytest.mark.parametrize("kind", ["fact", "memory"])
def test_the_owner_is_told_what_an_agent_forgot_and_can_undo_it(service, client, space, kind):
    tell(client, "I am allergic to peanuts.")
    item = fact_with(client, "peanuts").id if kind == "fact" else next(client.memories()).id

    for _ in range(2):
        call(service, space, "whyso_forget", id=item)
        assert "peanuts" not in client.recall("What am I allergic to?").context
        digest = service.cli("digest", "--space", space).stdout
        assert "peanuts" in digest
        with pytest.raises(PermissionDeniedError):
            service.client(space, owner=False).undo(item)

        service.cli(*digest.partition("to undo it: whyso ")[2].split())

        assert "peanuts" in client.recall("What am I allergic to?").context
        assert client.digest().changes == []
    with pytest.raises(InvalidInputError, match="neither forgotten nor replaced"):
        client.undo(item)


def test_a_message_may_replace_the_owners_fact_but_the_owner_is_told_and_can_undo_it(service, client, space):
    client.remember("I live in Porto")
    tell(service.client(space, owner=False), "I moved to Madrid.", "I moved to Paris.")
    assert believed(client)["I live in Porto"] == "superseded"

    [change] = client.digest().changes
    assert (change.text, change.replaced_by) == ("I live in Porto", "User lives in Madrid")
    client.undo(change.id)

    assert [fact.text for fact in client.facts()] == ["I live in Porto"]
    assert client.changes().changes == []


def test_ids_that_begin_alike_are_printed_longer_and_listed_when_ambiguous(service, client, space):
    first_with = {}
    for number in range(100_000):
        twin = first_with.setdefault(memory_id(space, "chat", "default", str(number))[:8], number)
        if twin != number:
            break
    texts = ["The kiln cracked on the left side", "The kiln needs a new shelf"]
    ids = client.add([{"id": n, "text": text} for n, text in zip((twin, number), texts, strict=True)], wait=True).ids

    recalled = client.recall("What is wrong with the kiln?")

    printed = {hit.short_id for hit in recalled.hits if hit.id in ids}
    assert len(printed) == 2
    assert all(f"[{each}]" in recalled.context for each in printed)
    refusal = service.cli("forget", ids[0][:8], "--space", space, fails=True).stderr
    assert all(each in refusal for each in (*printed, "cracked", "shelf"))
    assert client.forget(printed.pop()).outcome == "applied"
