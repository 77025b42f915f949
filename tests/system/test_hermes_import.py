"""Importing what real Hermes wrote."""

import shutil

import pytest
from support.hermes import Hermes, HermesModel
from support.imports import contents, messages
from support.service import fact_with

SHORT = [("user", "Which clay suits raku?"), ("assistant", "A grogged stoneware.")]
LONG = [*SHORT, ("user", "And the glaze?"), ("assistant", "Copper matt."), ("user", "Thanks"), ("assistant", "Enjoy.")]


@pytest.fixture
def hermes(service, space, tmp_path):
    with HermesModel() as model:
        yield Hermes(tmp_path, space, service, model, "--owner", "telegram:1")


def texts(client):
    return [memory.text for memory in client.memories()]


def test_a_home_is_read_while_hermes_has_it_open_and_each_person_keeps_their_space(hermes, service, space):
    dm, group = {"source": "telegram", "chat_type": "dm"}, {"source": "telegram", "chat_type": "group"}
    with hermes.inside() as call:
        call("record", "long", LONG, source="cli")
        call("compress", "long", LONG[:2], LONG[4:])
        call("record", "long", [("user", "Thanks")], source="cli")
        call("undo_in_database", "undone", ["Keep this one", "Take this back"], 1)
        call(
            "record", "ana", [("user", [{"type": "text", "text": "I live in Porto."}])], user_id="1", chat_id="1", **dm
        )
        call("record", "bo", [("user", "I live in Oslo.")], user_id="2", chat_id="2", **dm)
        call("record", "club", [("user", "[Bo] I bring the tongs.")], user_id="1", chat_id="-7", thread_id="9", **group)
        call("record", "nightly", [("user", "Summarise the news")], source="cron")
        if is_older := hermes.release == "hermes":  # newer Hermes does not ship that provider
            call("hologram", "The kiln is gas fired", 2)
        (hermes.home / "memories").mkdir(exist_ok=True)
        (hermes.home / "memories" / "USER.md").write_text("Prefers terse replies\n§\nThrows pots on Sundays")
        (hermes.home / "CREATIVE.md").write_text("# Ideas\nA teapot shaped like a wave")
        assert not is_older or (hermes.home / "state.db-wal").stat().st_size > 0  # the newer may keep no such log
        done = hermes.owner.import_path(hermes.home)
    before = contents(hermes.home)
    again = hermes.owner.import_path(hermes.home)

    assert (done.failed, again.imported, contents(hermes.home)) == (0, 0, before)
    assert [m.text for m in hermes.owner.memories() if m.session == "long"] == [text for _, text in LONG] + ["Thanks"]
    assert sorted(m.text for m in hermes.owner.memories() if m.session != "long") == [
        "# Ideas\nA teapot shaped like a wave",
        "I live in Porto.",
        "Keep this one",
        "Prefers terse replies",
        *["The kiln is gas fired"] * is_older,
        "Throws pots on Sundays",
    ]
    assert texts(service.client(f"hermes/{space}/telegram/user/2")) == ["I live in Oslo."]
    [said] = service.client(f"hermes/{space}/telegram/chat/-7").memories()
    assert (said.speaker, said.text) == ("Bo", "I bring the tongs.")
    assert not is_older or fact_with(hermes.owner, "gas fired").trust == pytest.approx(0.6)
    assert fact_with(hermes.owner, "terse").authority == "assistant"

    hermes.command("sessions", "export", str(exported := hermes.home / "sessions.jsonl"))
    assert {"I live in Oslo.", "Keep this one"} <= {message.text for message in messages(exported)}
    assert hermes.owner.import_path(exported).imported == 0


def test_what_the_plugin_stored_or_the_owner_erased_is_not_imported_again(hermes):
    hermes.run("I live in Lisbon.", ("memory", {"action": "add", "target": "user", "content": "Prefers terse replies"}))
    hermes.run("Where do I live? My locker code is heron.")
    hermes.settle()
    hermes.owner.erase(containing="heron", confirm=True)
    stored = texts(hermes.owner)

    assert (hermes.owner.import_path(hermes.home).imported, texts(hermes.owner)) == (0, stored)
    said = [message.text for message in messages(hermes.home / "state.db") if message.role == "user"]
    assert said == ["I live in Lisbon.", "Where do I live? My locker code is heron."]


def test_words_typed_beside_a_file_or_a_skill_are_imported_and_the_rest_is_not(hermes):
    hermes.add_skill("cook", "I live in Skillton.")
    ana = {"user_id": "1", "chat_id": "1", "chat_type": "dm"}
    typed = ["I am allergic to peanuts.", "I have two cats.\n\nNever suggest fish.", "I speak Dutch.", "I am 40."]
    with hermes.inside() as call:

        def prompt(*arguments, **options):
            return call("from_the_gateway", *arguments, **options, platform="telegram", **ana)

        prompts = [prompt(typed[0], ["Satay\n\nSoup\n"]), prompt("", ["Satay\n\n\nI live in Menuville.\n"])]
        shutil.rmtree(hermes.home / "cache" / "documents")  # as Hermes does after a day
        prompts += [prompt(typed[1], ["Satay\n\nI live in Menuville."]), prompt(typed[2], skills=["cook"])]
        prompts += [call("with_a_skill", "cook", words) for words in (typed[3], "")]
        call("record", "s", [("user", text) for text in prompts], source="telegram", **ana)
        done = hermes.owner.import_path(hermes.home / "state.db")

    assert texts(hermes.owner) == typed
    assert "attached files with no words" in done.model_dump_json()
