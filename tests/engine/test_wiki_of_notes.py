"""A wiki, and `ask`, over a folder of linked notes."""

import shutil
from pathlib import Path

import pytest
from support.service import tell

VAULT = Path(__file__).parent.parent / "cases" / "vault"


@pytest.fixture
def vault(client, tmp_path):
    client.import_path(folder := shutil.copytree(VAULT, tmp_path / "vault"))
    return folder


def pages(client, tmp_path):
    client.compile_wiki(tmp_path / "wiki")
    assert client.lint_wiki().findings == []
    return {path.stem: path.read_text() for path in (tmp_path / "wiki" / "entities").iterdir()}


def test_linked_notes_give_pages_with_what_holds_then_decisions_then_history(client, vault, tmp_path):
    wiki = pages(client, tmp_path)

    assert sorted(wiki) == ["AC DC", "Bob", "Hartley & Sons", "Nadia Brook", "Odile", "The Boathouse", "Tomas Vey"]
    assert "# AC/DC\n" in wiki["AC DC"] and "> - **Role:** architect\n" in wiki["Nadia Brook"]
    assert "> | Roof | £12,400 |\n" in wiki["Hartley & Sons"]
    in_order = [
        *("## What holds now", "budget is £24,500", "a **workshop** with", "> ```sh\n> make drawings", "> - [ ] Order"),
        *("## Decisions", "for the Boathouse. They can start in March", "because the rafters cannot carry slate"),
        *("## History", "~~The Boathouse budget is £18,000~~", "> - 2026-02-02 survey done"),
    ]
    places = [wiki["The Boathouse"].index(each) for each in in_order]
    assert places == sorted(places)
    assert {client.entity(name).name for name in ("boat shed", "The Boathouse")} == {"Boathouse"}


def test_an_entity_and_its_page_follow_a_rename_there_and_back(client, vault, tmp_path):
    for old, new in (("Nadia Brook", "Nadia Stone"), ("Nadia Stone", "Nadia Brook")):
        (vault / "People" / f"{old}.md").rename(vault / "People" / f"{new}.md")
        assert client.import_path(vault).warnings == []

        wiki = pages(client, tmp_path)
        assert old not in wiki and "architect" in wiki[new] and "Survey of the Boathouse" in wiki[new]
        assert {client.entity(name).name for name in (old, "Nad")} == {new}


def test_a_new_note_from_the_same_template_is_no_rename(client, tmp_path):
    (folder := tmp_path / "people").mkdir()
    for name, job in (("Bob", "Plasterer"), ("Alice", "Roofer")):
        (note := folder / f"{name}.md").write_text(f"## Contact\n\nPhone: none yet\n\n## Job\n\n{job}, cash only\n")
        client.import_path(folder)
        note.unlink()
    assert client.entity("Alice").aliases == []


def test_a_project_in_chat_gets_a_page_of_its_facts_and_decisions(client, tmp_path):
    tell(client, "always run the migrations through make in this repo", "rerun the tests", project="ferry")
    tell(client, "We decided to keep Postgres because the replicas already work.", project="ferry")
    tell(client, "never push to main in this repo, ever", project="ferry")

    now, _, decisions = pages(client, tmp_path)["ferry"].partition("## Decisions")
    assert "through make" in now and "the replicas already work" in decisions and "rerun" not in now + decisions


def test_erasing_a_part_of_a_note_reaches_its_code_on_an_edited_page(client, vault, tmp_path):
    pages(client, tmp_path)
    page = tmp_path / "wiki" / "entities" / "The Boathouse.md"
    page.write_text(page.read_text() + "\nAsk about the gutters.\n")

    client.erase([next(client.memories("lathe")).id], confirm=True)

    assert [words in page.read_text() for words in ("gutters", "workshop", "lathe", "make drawings")] == [1, 1, 0, 0]


def test_ask_leads_with_the_current_answer_and_finds_open_to_dos(client, vault):
    def lead(question):
        return client.ask(question).text.splitlines()[0]

    def to_dos(question):
        return {each.text for each in client.ask(question).citations}

    assert lead("What is the budget for the boathouse?").startswith('"The Boathouse budget is £24,500"')
    assert lead("why did we pick a zinc roof").startswith('"Zinc roof rather than slate, because')

    client.hand_off("task", "Renew the insurance")
    of_the_boathouse = {"Apply for the building permit", "Order the loft ladder"}
    others = {"Pay Tomas Vey the deposit", "tell the bank", "Buy compost", "Renew the insurance"}
    assert to_dos("what's left to do?") == of_the_boathouse | others
    note = vault / "Projects" / "Boathouse.md"
    note.write_text(note.read_text().replace("[ ] Order", "[x] Order"))
    client.import_path(vault)
    assert to_dos("open todos for the boat shed") == {"Apply for the building permit"}
