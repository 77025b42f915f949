"""The owner's acts on a belief. Each leaves a receipt, by which it can be undone."""

import pytest
from support.graph import apart, plant, weights
from support.service import believed, fact_with, tell

from whyso import InvalidInputError, NotFoundError, PermissionDeniedError

RULE = "never put emojis in my commit messages"


def standing(client):
    """All that the owner or an agent can see of what is believed."""
    shown = {"id", "text", "status", "standing", "trust", "authority", "kind", "valid_to", "contested_by", "sources"}
    facts = [fact.model_dump(include=shown) for fact in client.facts(status="all")]
    said = [memory.text for memory in client.memories() if memory.status == "active"]
    return facts, said, client.profile().context, [item.token for item in client.review().items]


def contest(client):
    return client.review().items[0].token


ACTS = {
    "remember": lambda c: c.remember("Never book flights before 9am"),
    "remember again": lambda c: c.remember("I live in Porto"),
    "remember instead": lambda c: c.remember("Emojis are fine in commits", replaces=fact_with(c, "emojis").id),
    "reword": lambda c: c.reword(fact_with(c, "emojis").id, "Write commit messages without emojis"),
    "correct": lambda c: c.correct(fact_with(c, "Porto").id, "I live in Braga"),
    "pin": lambda c: c.pin(fact_with(c, "emojis").id),
    "helpful": lambda c: c.feedback(fact_with(c, "Porto").id, helpful=True),
    "unhelpful": lambda c: c.feedback(fact_with(c, "Porto").id, helpful=False),
    "forget": lambda c: c.forget(fact_with(c, "Porto").id),
    "forget for good": lambda c: c.forget(fact_with(c, "Porto").id, retire_earlier=True),
    "forget a memory": lambda c: c.forget(next(c.memories("emojis")).id),
    "reinstate": lambda c: c.undo(fact_with(c, "Lisbon").id),
    "approve": lambda c: c.approve(contest(c)),
    "approve both": lambda c: c.approve(contest(c), both=True),
    "reject": lambda c: c.reject(contest(c)),
}


@pytest.fixture
def person(client):
    said = ["I live in Lisbon", "I moved to Porto", "My birthday is 5 April", "My birthday is 4 May", RULE]
    messages = [{"text": text, "session": text, "at": f"2026-0{n + 1}-01"} for n, text in enumerate(said)]
    client.add(messages, wait=True)
    return client


def test_every_act_can_be_undone_redone_and_then_done_anew(person):
    before = standing(person)
    for name, act in ACTS.items():
        receipt = act(person).receipt
        after = standing(person)
        assert after != before, name
        assert person.changes().acts[0].receipt == receipt, name

        undoing = person.undo(receipt[:12]).receipt
        assert (standing(person), person.changes().acts) == (before, []), name
        assert person.undo(receipt).outcome == "already_applied", name
        redoing = person.undo(undoing).receipt
        assert standing(person) == after, name
        person.undo(redoing)

        again = act(person).receipt
        assert standing(person) != before, name
        person.undo(again)
        assert standing(person) == before, name
    assert person.audit().broken == []


def test_an_undo_leaves_later_acts_standing(person):
    porto = fact_with(person, "Porto")
    first = person.feedback(porto.id, helpful=True)
    person.feedback(porto.id, helpful=True)
    rewording = person.reword(porto.id, "Home is Porto")
    person.pin(porto.id)

    person.undo(first.receipt)
    person.undo(rewording.receipt)

    now = fact_with(person, "Porto")
    assert (now.text, now.standing, now.trust) == (porto.text, "permanent", pytest.approx(porto.trust + 0.05))


def test_undoing_unhelpful_restores_the_link(client, cypher, space):
    anchor, other = "The kiln is fired on Sundays", "Bring the long tongs"
    client.add(apart(anchor, other), wait=True)
    plant(cypher, space, anchor, {other: 0.8})
    assert other in client.recall("When is the kiln fired?").context

    receipt = client.feedback(next(client.memories("tongs")).id, helpful=False).receipt
    assert weights(cypher, space)[other] < 0.7
    client.undo(receipt)
    assert weights(cypher, space)[other] == pytest.approx(0.8)


def test_a_rewording_is_the_same_fact_and_is_what_agents_are_told(client):
    tell(client, "always run the migrations through make in this repo, not by hand", project="ferry")
    old = fact_with(client, "migrations")

    client.reword(old.id, "Run migrations with make")
    client.reword(old.id, "Run migrations with `make migrate`")

    [new] = client.facts(status="all")
    assert (new.id, new.kind, new.project, new.valid_from) == (old.id, "rule", "ferry", old.valid_from)
    assert old.text in [each.quote for each in client.why(old.id).beliefs[0].evidence]
    for context in (client.profile(project="ferry").context, client.recall("run the migrations").context):
        assert '"Run migrations with `make migrate`"' in context
        assert "by hand" not in context and "with make" not in context
    assert client.profile(project="other").context == ""


def test_a_reworded_fact_still_changes_and_cannot_be_made_to_say_something_else(client):
    tell(client, ("2026-01-01", "I live in Lisbon"))
    lisbon = fact_with(client, "Lisbon").id
    with pytest.raises(InvalidInputError, match="says something else"):
        client.reword(lisbon, "I live in Braga")
    assert list(client.memories("Braga")) == []

    client.reword(lisbon, "My home is in Lisbon")
    tell(client, "I moved to Porto")
    assert believed(client) == {"My home is in Lisbon": "superseded", "User lives in Porto": "active"}


def test_erasing_the_first_words_leaves_nothing_of_them_in_a_rewording(client, cypher, space):
    tell(client, "I live in Marzipanville")
    client.reword(fact_with(client, "Marzipanville").id, "My home is in Marzipanville")
    assert client.erase([next(client.memories()).id], confirm=True).derived == 1
    assert "marzipan" not in str(cypher("MATCH (n {space: $space}) RETURN properties(n)", space=space)).lower()


def test_a_rewording_asserts_nothing_and_goes_with_what_it_rewords(client):
    tell(client, ("2026-01-01", "I live in Lisbon"), RULE)
    client.reword(fact_with(client, "Lisbon").id, "My home is in Lisbon")
    client.reword(fact_with(client, "emojis").id, "Write commits without emojis")

    tell(client, ("2026-03-01", "I moved to Porto"))  # said before the rewording, and heard after it
    client.forget(next(client.memories("never put")).id)

    statuses = {"My home is in Lisbon": "superseded", "User lives in Porto": "active"}
    assert believed(client) == statuses | {"Write commits without emojis": "retracted"}
    assert "emojis" not in client.profile().context + client.recall("emojis in commits").context
    client.undo(fact_with(client, "emojis").id)
    assert "Write commits without emojis" in client.profile().context


def test_a_rewording_and_an_undo_follow_an_edited_note(client, tmp_path):
    (note := tmp_path / "Mara.md").write_text("Mara lives in Madrid.")
    client.import_path(note)
    fact = fact_with(client, "Madrid").id
    client.reword(fact, "Mara's home is Madrid")
    pin = client.pin(fact)

    note.write_text("Mara lives in Madrid. The roof leaks.")
    client.import_path(note)
    client.undo(pin.receipt)
    assert [(f.text, f.standing) for f in client.facts("Madrid")] == [("Mara's home is Madrid", "crystallized")]

    note.write_text("The roof leaks.")
    client.import_path(note)
    assert list(client.facts("Madrid")) == []
    with pytest.raises(InvalidInputError, match="not forgotten"):
        client.undo(fact)


def test_a_rejected_side_can_be_brought_back(person):
    [rejected] = [fact for fact in person.reject(contest(person)).changed if fact.status == "retracted"]
    person.undo(rejected.id)
    assert person.review().items[0].proposal.id == rejected.id


def test_receipts_keep_no_id_that_could_test_a_guess_at_what_was_erased(client, cypher, space):
    fact = client.remember("I am allergic to peanuts").fact.id
    receipt = client.correct(fact, "I am allergic to walnuts").receipt
    client.undo(receipt)
    ids = cypher("MATCH (n:Claim|Memory {space: $space}) RETURN collect(n.id) AS ids", space=space)[0]["ids"]

    client.erase(containing="allergic", confirm=True)

    left = str(cypher("MATCH (r:Receipt {space: $space}) WHERE r.trail IS NOT NULL RETURN r{.*}", space=space))
    assert "retracted_as" in left and not any(each in left for each in (*ids, fact, receipt))


def test_a_pinned_fact_is_in_the_profile_and_only_the_owner_replaces_it(service, client, space):
    berth = client.remember("Petrel lies at berth 9", subject="Petrel", predicate="berth", value="9").fact
    tell(client, ("2026-01-01", "I live in Lisbon"))
    lisbon = fact_with(client, "Lisbon")
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).pin(lisbon.id)

    for fact in (berth, lisbon):
        service.cli("pin", fact.short_id, "--space", space)
    tell(client, "I moved to Porto")

    assert "berth 9" in client.profile().context
    assert believed(client)[lisbon.text] == "contested"
    service.cli("unpin", lisbon.short_id, "--space", space)
    assert believed(client)[lisbon.text] == "superseded"


def test_a_command_says_how_to_undo_it(service, person, space):
    printed = service.cli("reword", fact_with(person, "emojis").short_id, "No emojis in commits", "--space", space)
    listed = service.cli("undo", "--space", space).stdout
    command = printed.stderr.removeprefix("To undo it: whyso ").strip()
    assert 'you reworded "No emojis in commits"' in listed and command in listed

    with pytest.raises(NotFoundError):
        person.in_space("another").undo(command.split()[1])
    service.cli(*command.split())
    assert fact_with(person, "emojis").text == RULE


def test_an_erasures_preview_names_the_beliefs_that_would_go(client):
    tell(client, "I live in Lisbon. I am allergic to peanuts.", "I am allergic to peanuts.")
    preview = client.erase([fact_with(client, "Lisbon").id])
    assert (preview.facts, preview.beliefs) == (2, ["User lives in Lisbon"])


def test_a_date_that_moves_elsewhere_leaves_a_birthday_alone(client):
    moved = "oops told you wrong, fiscal year starts 1 march not april. april was my old job"
    tell(client, ("2026-01-10", "My birthday is 5 April"), ("2026-03-06", moved))
    assert fact_with(client, "birthday").status == "active"
