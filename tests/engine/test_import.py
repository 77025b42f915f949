"""Importing transcripts and plain notes."""

import json

import pytest
from support.imports import references

from whyso import Client, InvalidInputError, PermissionDeniedError

TRANSCRIPT = (
    '{"id": 1, "role": "user", "at": "2026-03-14T09:30:00Z", "text": "The café opens at nine"}\n'
    '{"role": "assistant", "text": "Noted, a naïve guess was ten"}\n'
)
NOTE = """---
date: 2026-04-02
---
# Canoe

## Hull
Cedar strips, six millimetres.

```sh
# not a heading
```

Varnish
-------
Three coats.
"""


def test_files_are_known_again_from_any_folder_and_told_apart_from_namesakes(client, tmp_path):
    for folder, text in (("a", "First chat"), ("b", "Second chat")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "chat.jsonl").write_text(json.dumps({"id": 1, "text": text}))
    (tmp_path / "a" / "todo.txt").write_text("[] buy milk\n\n# of guests: 12\n\nCall Odile")

    assert client.import_path(tmp_path).imported == 5
    assert client.import_path(tmp_path / "a").skipped == 4


def test_bad_lines_are_named_and_the_rest_is_imported_once(service, space, client, tmp_path):
    path = tmp_path / "my chät.jsonl"
    bad = '{"text": "cut of\n{"text": ""}\n{"text": "x", "at": "yesterday"}\n[1]\n{"id": 1, "text": "Other"}\n'
    path.write_text(TRANSCRIPT + bad + '{"text": "yes"}\n{"text": "yes"}')

    first = service.json("import", path, "--space", space)
    second = service.cli("import", path, "--space", space)

    assert (first["imported"], first["skipped"], first["failed"], first["pending"]) == (4, 0, 5, 0)
    causes = {3: "not JSON", 4: "is empty", 5: "not a date", 6: "not a JSON object", 7: "id is taken"}
    assert all(causes.pop(failure["line"]) in failure["reason"] for failure in first["failures"])
    assert not causes
    assert "Imported 0 memories; 4 already there; 5 failed." in second.stdout
    assert "my chät.jsonl, line 5: at: 'yesterday' is not a date" in second.stderr
    assert [memory.at is None for memory in client.memories()] == [False, True, True, True]


def test_a_folder_is_imported_and_an_addition_adds_only_itself(client, tmp_path):
    (tmp_path / ".trash").mkdir()
    (tmp_path / ".trash" / "old.md").write_text("Thrown away")
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    (tmp_path / "canoe.md").write_text(NOTE)
    assert client.import_path(tmp_path).imported == 2

    (tmp_path / "canoe.md").write_text(NOTE + "\n## Paddles\nAsh.")
    again = client.import_path(tmp_path)

    assert (again.imported, again.skipped) == (1, 2)
    assert "passed over" in again.warnings[0]
    assert '2026-04-02, from canoe.md: "' in client.recall("How thick are the cedar strips?").context


def test_importing_nothing_is_a_failure(service, client, tmp_path):
    (tmp_path / "empty.jsonl").touch()
    assert "holds no messages" in service.cli("import", tmp_path / "empty.jsonl", fails=True).stderr
    assert "does not exist" in service.cli("import", tmp_path / "gone.jsonl", fails=True).stderr
    with pytest.raises(InvalidInputError, match="does not exist"):
        client.import_path(tmp_path / "gone.jsonl")


def test_the_agent_cannot_make_the_service_read_files(service, space):
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).import_path(service.home.token_file("owner"))


def test_an_interrupted_import_resumes_with_its_links(service, space, client, tmp_path):
    for number in range(12):
        parts = "".join(f"# Jar {jar}\nHolds {number * 100 + jar} beans.\n" for jar in range(50))
        (tmp_path / f"shelf {number:02}.md").write_text(f"Beside [[shelf {(number + 1) % 12:02}]].\n{parts}")

    def press_control_c(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Client(space, home=service.home.path, owner=True, on_progress=press_control_c).import_path(tmp_path)
    resumed = client.import_path(tmp_path)

    assert (resumed.imported + resumed.skipped, resumed.pending, resumed.skipped >= 500) == (12 * 51, 0, True)
    assert (client.status().memories, len(references(client))) == (12 * 51, 12)
