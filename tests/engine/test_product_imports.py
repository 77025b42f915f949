"""OpenClaw, mem0, Icarus and Memory Compiler. The samples are invented, and their right results model-labelled."""

import json
import shutil

from support.imports import CASES, import_sample, references
from support.service import believed, eventually, fact_with, tell


def current(client, question, **options):
    """What recall finds and does not mark as history."""
    return " ".join(hit.text for hit in client.recall(question, **options).hits if hit.status == "active")


def test_the_openclaw_sample_gives_its_expected_result(service, client):
    done, found = import_sample(service, client, "openclaw/workspace")

    for wanted, memory in found:
        assert memory.derived if wanted["speaker"] == "agent note" else memory.role == wanted["speaker"]
    question = "In which unit should I give rainfall?"
    assert "millimetres" in current(client, question)
    assert "inches" not in current(client, question)
    assert "inches" in current(client, question, as_of="2026-03-01")
    [other] = done.spaces.keys() - {client.space}
    assert (other, "Welsh" in next(service.client(other).memories()).text) == (
        f"{client.space}/openclaw/user/p-02",
        True,
    )


def test_the_mem0_sample_gives_its_expected_result(service, client):
    done, found = import_sample(service, client, "mem0", owners=["u-a"])

    assert [memory.role for _, memory in found] == [
        "user" if wanted["speaker"].startswith("u-") else "assistant" for wanted, _ in found
    ]
    others = {f"{client.space}/mem0/user/u-b": 1, f"{client.space}/mem0/agent/tuner": 1}
    assert done.spaces == {client.space: 5} | others
    assert [warning[:29] for warning in done.warnings if "partial" in warning] == ["platform-page.json is partial"]
    assert sum(done.left_out.values()) == 2
    assert len(list(client.facts(status="all"))) == 5
    assert "rental bow" not in current(client, "Do I have a rental bow?")
    assert "rental bow" in current(client, "Do I have a rental bow?", as_of="2026-01-20")
    refused = service.cli("import", CASES / "mem0/structured-export.json", "--space", client.space, fails=True)
    assert "get_all" in refused.stderr


def test_what_mem0_rewrote_is_replaced_and_the_users_word_overrules_it(client, tmp_path):
    def dump(text, at):
        (path := tmp_path / "dump.json").write_text(json.dumps([{"id": "r", "memory": text, "created_at": at}]))
        return client.import_path(path)

    dump("Lives in Faro", "2025-01-01")
    assert (dump("Lives in Lisbon", "2025-06-01").replaced, dump("Lives in Faro", "2025-01-01").imported) == (1, 0)
    assert believed(client, status="active") == {"Lives in Lisbon": "active"}
    tell(client, "I moved to Porto.")
    assert (fact_with(client, "Lisbon").status, fact_with(client, "Porto").status) == ("superseded", "active")


def test_the_icarus_sample_gives_its_expected_result(service, client):
    _, found = import_sample(service, client, "icarus/fabric")

    for wanted, memory in found:
        is_named = wanted["speaker"].startswith("agent ")
        assert (f"agent {memory.speaker}" if is_named else memory.role) == wanted["speaker"]
    entries = {memory.session: memory for _, memory in found}
    assert references(client) == {
        ("explicit_reference", "critic:9f3c11aa", "smith:00123456"),
        ("explicit_reference", "smith:00123456", "smith:7be0d412"),
    }
    assert entries["smith:00123456"].valid_to == entries["smith:7be0d412"].at
    assert False in [memory.metadata.get("verified") for memory in entries.values()]
    assert "three times" not in current(client, "How many times does the label printer retry?")


def test_an_icarus_entry_that_moves_to_the_cold_folder_is_the_same_entry(client, tmp_path):
    fabric = shutil.copytree(CASES / "icarus/fabric", tmp_path / "fabric")
    client.import_path(fabric)
    shutil.move(next(fabric.glob("critic-*")), fabric / "cold")
    again = client.import_path(fabric)
    assert (again.imported, again.replaced) == (0, 0)


def test_the_memory_compiler_sample_gives_its_expected_result(service, client):
    done, found = import_sample(service, client, "memory-compiler/kb")

    assert all(memory.derived for _, memory in found)
    assert list(client.facts(status="all")) == []
    assert {("provenance", day, "cold-proofing.md") for day in ("2026-05-06.md", "2026-05-07.md")} <= references(client)
    assert "concepts/rye-flour" in " ".join(done.warnings)
    assert "model-written" in client.recall("How hot does the left oven run?").context


def test_a_deleted_note_of_another_person_is_followed_into_their_space(service, client, tmp_path):
    workspace = shutil.copytree(CASES / "openclaw/workspace", tmp_path / "workspace")
    [other] = client.watch(workspace).spaces.keys() - {client.space}
    (workspace / "users/p-02/USER.md").unlink()
    eventually(lambda: {memory.status for memory in service.client(other).memories()} == {"superseded"})
    client.unwatch(workspace)
