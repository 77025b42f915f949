"""Vaults, edited notes and personal profiles."""

from datetime import UTC, datetime

import pytest
from support.imports import import_sample, messages, references
from support.service import believed, fact_with, tell

from whyso.model.errors import InvalidInputError

PROFILE = """# About me

- **Name:** Ana Reis
- I live in Lisbon. I work at Tidewell.

## Allergies
- Peanuts

## Mara
- Lives in Madrid
"""
YAML_PROFILE = "name: Ana Reis\nlocation: Lisbon\nemployer: Tidewell\nallergies: [Peanuts]\nmara:\n  city: Madrid\n"


def test_the_obsidian_sample_gives_its_expected_result(service, client):
    done, found = import_sample(service, client, "obsidian/vault")

    by_text = {wanted["text"]: memory for wanted, memory in found}
    assert {memory.role for memory in by_text.values()} == {"document"}
    assert by_text["The hull is 4.9 m long"].metadata == {
        "aliases": ["Green boat", "No"],
        "tags": ["boats", "wood/cedar"],
    }
    assert by_text["My paddle is 142 cm"].metadata["title"] == "Paddle sizes"
    assert references(client) == {
        ("explicit_reference", *sorted(["Canoe.md", other]))
        for other in ("Cedar Yard.md", "2025-07-04.md", "Glossary.md")
    }
    boat = client.entity("Green boat")
    assert (boat.name, sorted(boat.aliases), client.entity("Varnish").mentions) == ("Canoe", ["Green boat", "No"], 1)
    assert [warning[:9] for warning in done.warnings] == ["Broken.md"]
    assert "4.9 m" in client.recall("How long is the green boat?").context


def test_an_edited_note_replaces_its_old_version_and_keeps_it_as_history(client, tmp_path):
    note, question = tmp_path / "Kiln.md", "What temperature does the kiln fire at?"
    first = "# Firing\nThe kiln fires at 1220 degrees.\n\n# Shelves\nThey are cordierite."
    note.write_text(first)
    (tmp_path / "Glazes.md").write_text("Tenmoku needs a hot [[Kiln#Firing]].")
    client.import_path(tmp_path)
    before = datetime.now(UTC)

    note.write_text(first.replace("1220", "1260"))
    planned, edited = client.import_path(note, dry_run=True), client.import_path(note)

    planned.import_id = edited.import_id
    assert (planned, edited.imported, edited.replaced, edited.skipped) == (edited, 1, 1, 1)
    now, then = client.recall(question), client.recall(question, known_at=before)
    assert ("1260" in now.context, any("1220" in hit.text for hit in now.hits)) == (True, False)
    assert ("1260" in then.context, "1220" in then.context) == (False, True)
    assert [memory.status for memory in client.memories() if "1220" in memory.text] == ["superseded"]
    assert references(client) == {("explicit_reference", "Glazes.md", "Kiln.md")}

    note.write_text(first)
    assert client.import_path(tmp_path).replaced == 1
    reverted = client.recall(question).context
    assert ("1260" in reverted, reverted.count("1220")) == (False, 1)
    assert client.import_path(tmp_path).imported == 0


def test_a_fact_stands_or_falls_with_its_sentence_in_the_note(client, tmp_path):
    (note := tmp_path / "People.md").write_text("Mara lives in Madrid. Odile works at Tidewell.")
    client.import_path(note)
    kept = fact_with(client, "Tidewell")

    note.write_text("Odile works at Tidewell. She has the spare key.")
    client.import_path(note)

    assert (fact_with(client, "Tidewell").id, fact_with(client, "Tidewell").status) == (kept.id, "active")
    assert fact_with(client, "Madrid").status == "retracted"
    assert "Madrid" not in client.recall("Where does Mara live?").context


def test_notes_of_one_name_in_two_folders_replace_nothing_of_each_other(client, tmp_path):
    for folder, text in (("home", "Descale the kettle."), ("work", "Renew the certificate.")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "todo.md").write_text(text)
        assert client.import_path(tmp_path / folder).replaced == 0
    (tmp_path / "home").rename(tmp_path / "house")

    moved = client.import_path(tmp_path)

    assert (moved.imported, moved.replaced, {memory.status for memory in client.memories()}) == (0, 0, {"active"})


@pytest.mark.parametrize(("name", "text"), [("ana.md", PROFILE), ("ana.yaml", YAML_PROFILE)], ids=["markdown", "yaml"])
def test_a_profile_has_the_owners_authority_and_yields_to_their_later_words(client, tmp_path, name, text):
    (profile := tmp_path / name).write_text(text)
    assert [client.import_path(profile, read_as="profile").imported for _ in range(2)] == [5, 0]
    assert [(fact.authority, fact.status) for fact in client.facts()] == [("owner", "active")] * 5

    tell(client, "I moved to Porto.")
    profile.write_text(text.replace("Tidewell", "Initech"))
    client.import_path(profile, read_as="profile")

    statuses = {words: fact_with(client, words).status for words in ("Lisbon", "Porto", "Initech", "Madrid")}
    assert statuses == {"Lisbon": "superseded", "Porto": "active", "Initech": "active", "Madrid": "active"}
    assert "Tidewell" not in str(believed(client, status="active"))
    assert "Peanuts" in client.recall("What am I allergic to?").context


CARD = "name: Mara Lind\nbirthday: 4 May\nemployer: Initech\nlives_in: Madrid\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mara.yaml", CARD),
        ("profile.yml", f"# A contact\n{CARD}"),
        ("about-me.md", "# About me\nI live in Madrid. I work at Initech.\n"),
        ("mara.md", f"---\ntype: profile\n---\n{CARD}"),
        ("me.txt", "My name is Mara Lind. I live in Madrid.\n"),
    ],
)
def test_a_file_is_not_the_owners_profile_until_they_say_so(client, tmp_path, name, text):
    tell(client, "I live in Porto.")
    (card := tmp_path / name).write_text(text)

    assert "--as profile" in client.import_path(card).warnings[0]
    assert believed(client) == {"User lives in Porto": "active"}
    assert "Madrid" in client.recall("Who lives in Madrid?").context


def test_a_profile_read_again_as_a_note_is_withdrawn(client, tmp_path):
    (card := tmp_path / "mara.yaml").write_text(CARD)
    client.import_path(card, read_as="profile")
    assert len(believed(client, status="active")) == 4
    client.import_path(card)
    assert believed(client, status="active") == {}


def test_a_profile_in_a_folder_may_be_anyones_and_is_only_a_note(client, tmp_path):
    (tmp_path / "profile.md").write_text(PROFILE)
    assert client.import_path(tmp_path).imported > 0
    assert [fact.text for fact in client.facts() if fact.authority == "owner" or "User" in fact.text] == []


def test_a_profile_keeps_other_people_and_other_times_apart_from_the_owner(client, tmp_path):
    (profile := tmp_path / "about-me.md").write_text(
        "# Ana\nI live in Porto.\n## Rui (my brother)\n### Health\n- Allergic to penicillin\n"
        "## Goals for 2030\n- I live in Tokyo.\n## Hobbies\n- I play the oboe.\n"
    )
    client.import_path(profile, read_as="profile")
    assert believed(client) == {
        "I live in Porto.": "active",
        "Rui (my brother): Allergic to penicillin": "active",
        'Listed under "Goals for 2030" is "I live in Tokyo."': "active",
        "I play the oboe.": "active",
    }
    (profile := tmp_path / "profile.yaml").write_text("title: Staff engineer\nupdated: 2026-01-02\n")
    assert [message.text for message in messages(profile, read_as="profile")] == ["title: Staff engineer"]


def test_what_was_erased_or_forgotten_stays_so_when_its_note_changes_around_it(client, tmp_path):
    body = "# Lock\nThe code is heron.\n# People\nMara lives in Madrid.\n# Ferry\nThe ferry leaves at 9."
    (note := tmp_path / "Misc.md").write_text(f"---\ndate: 2026-01-02\n---\n{body}")
    client.import_path(tmp_path)
    client.erase(containing="heron", confirm=True)
    client.forget(next(memory.id for memory in client.memories() if "Mara" in memory.text))

    note = note.rename(tmp_path / "Sundries.md")
    assert client.import_path(tmp_path).imported == 0
    note.write_text(f"---\ndate: 2026-02-03\naliases: [Odds]\n---\n{body.replace('9', '11')}")
    client.import_path(tmp_path)

    assert [m.text for m in client.memories() if m.status == "active"] == ["# Ferry\nThe ferry leaves at 11."]
    assert believed(client, status="active").keys().isdisjoint({"Mara lives in Madrid"})


def test_a_copy_does_not_take_the_place_of_its_original(client, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "n.md").write_text("The ferry leaves at 9.")
        client.import_path(tmp_path / folder)
    (tmp_path / "a/n.md").write_text("The ferry leaves at 11.")
    assert client.import_path(tmp_path / "a").replaced == 1


def test_a_guessed_code_page_names_the_option_that_settles_it(client, tmp_path):
    (note := tmp_path / "home.md").write_bytes("Mieszkam w Łodzi.".encode("cp1250"))
    assert "--encoding" in client.import_path(note, dry_run=True).warnings[0]
    for name in ("latin-99", "base64", "idna", "punycode", "\0"):
        with pytest.raises(InvalidInputError, match="is not a text encoding"):
            client.import_path(note, encoding=name)
    client.import_path(note, encoding="cp1250")
    assert [memory.text for memory in client.memories()] == ["Mieszkam w Łodzi."]
